import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { access, constants, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { devNull, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type Command, InvalidArgumentError } from "commander";
import { TandemError } from "#proto/errors";
import { type ScenarioName, scenarioNames } from "#services/planner/bench/scenarios/names";
import type { Launch } from "#services/planner/bench/servers/program";
import {
  declaredMarkerIds,
  defaultLlamaArgs,
  type Markers,
  tandemPromptTokens,
} from "#services/planner/bench/setup";
import { manifest } from "../manifest.ts";
import {
  addSettingFlags,
  cascadeSettingNames,
  modelSettingNames,
  type SettingFlags,
} from "../settings/flags.ts";
import { loadSettings } from "../settings/load.ts";
import { type Settings, variableOf } from "../settings/table.ts";
import { integer, type Kind, oneOf } from "../settings/values.ts";
import { interruptibly } from "../terminal/interruption.ts";
import { print, say } from "../terminal/output.ts";

type BenchFlags = SettingFlags &
  Record<"requests" | "cuts" | "seed", number> &
  Record<"llamaServer" | "llamaArgs", string> & {
    only?: ScenarioName[];
    source?: string[];
    traces?: string;
    json?: boolean;
    out?: string;
  };

/** Real code, written by people, that every installation has. */
function defaultSources(): string[] {
  const require = createRequire(import.meta.url);
  return ["fastify", "commander"].map((name) => join(dirname(require.resolve(name)), "lib"));
}

function variablesOf(settings: Partial<Settings>): Record<string, string> {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [variableOf(name), String(value)]));
}

/** A data folder with the user's GPU libraries, and none of the repositories that they have registered. */
function emptyDataDir({ dataDir }: Settings): string {
  const folder = mkdtempSync(join(tmpdir(), "tandem-bench-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const libraries = join(dataDir, "libraries");
  mkdirSync(libraries, { recursive: true });
  symlinkSync(libraries, join(folder, "libraries"), "junction");
  return folder;
}

/** The server is given every setting, and no config file, so that a scenario can also unset one. */
function launchTandem(settings: Settings, markers: Markers): Launch {
  const changes: Record<Markers, Partial<Settings>> = {
    own: {},
    declared: { fimTokens: [...declaredMarkerIds] },
    none: { family: "none", fimTokens: undefined },
  };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TANDEM_"));
  return {
    file: process.execPath,
    args: [fileURLToPath(new URL("../main.js", import.meta.url)), "serve", "--config", devNull],
    env: { ...Object.fromEntries(inherited), ...variablesOf({ ...settings, ...changes[markers] }) },
  };
}

async function bench(flags: BenchFlags, signal: AbortSignal): Promise<void> {
  // One model races one model, on the same context.
  const settings = { ...loadSettings(flags), large: "none", repo: [], exclude: [], routingTable: undefined };
  settings.promptTokens ??= tandemPromptTokens;
  if (flags.out) {
    await access(dirname(resolve(flags.out)), constants.W_OK).catch((cause: Error) => {
      throw new TandemError("invalid-setting", `Cannot write ${flags.out}: ${cause.message}`, { cause });
    });
  }
  const { runBench } = await import("#services/planner/bench/bench");
  const { reportText } = await import("#services/planner/bench/report/text");
  const { TokenIndex } = await import("#services/pool/healing/token-index");
  const { layout, family, fimTokens, device } = settings;

  const report = await runBench({
    ...flags,
    scenarios: flags.only ?? scenarioNames,
    sources: flags.source ?? defaultSources(),
    llamaArgs: flags.llamaArgs.split(/\s+/).filter(Boolean),
    async prepareModel() {
      const { obtainModels } = await import("../model-source.ts");
      const { path } = (await obtainModels(settings, signal)).small;
      const served = {
        ...settings,
        preset: undefined,
        small: path,
        host: "127.0.0.1",
        port: 0,
        dataDir: emptyDataDir(settings),
      };
      return { modelPath: path, launchTandem: (markers) => launchTandem(served, markers) };
    },
    indexTokens: (pieces) => new TokenIndex(pieces),
    tandemVersion: manifest.version,
    tandemSettings: variablesOf({ layout, family, fimTokens, device }),
    progress: say,
    signal,
  });
  const json = JSON.stringify(report, null, 2);
  print(flags.json ? json : reportText(report));
  if (flags.out)
    await writeFile(flags.out, `${flags.json || flags.out.endsWith(".json") ? json : reportText(report)}\n`);
}

function reader<T>(kind: Kind<T>): (text: string) => T {
  return (text) => {
    const value = kind.read(text, "");
    if (value !== undefined) return value;
    throw new InvalidArgumentError(`It must be ${kind.expected}.${kind.hint?.(text) ?? ""}`);
  };
}

export function addBenchCommand(program: Command): void {
  const command = program
    .command("bench")
    .description("Measure speed against llama-server, and what healing gains; about 20 minutes on two cores")
    .option("--only <scenarios>", `Some of ${scenarioNames.join(",")}`, (text) =>
      text.split(",").map(reader(oneOf(scenarioNames))),
    )
    .option("--traces <dir>", "Real keystrokes, in the format of josephg/editing-traces")
    .option(
      "--source <paths...>",
      "Files or folders of code to type and cut (default: Fastify's and Commander's)",
    )
    .option("--requests <n>", "Keystrokes in each replay", reader(integer(4, 10_000)), 200)
    .option("--cuts <n>", "Lines to cut for healing", reader(integer(2, 100_000)), 300)
    .option("--seed <n>", "Chooses the typing and the cuts", reader(integer(0, 2 ** 32)), 1)
    .option("--llama-server <path>", "The program to compare with", "llama-server")
    .option("--llama-args <text>", "Its options, besides the model, threads and address", defaultLlamaArgs)
    .option("--json", "Print the report as JSON, with every request")
    .option("--out <file>", "Also write the report there, as JSON if the name ends in .json");
  addSettingFlags(
    command,
    modelSettingNames.filter((name) => !cascadeSettingNames.includes(name)),
  ).action((flags: BenchFlags) => interruptibly((signal) => bench(flags, signal)));
}
