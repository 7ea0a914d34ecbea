import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Launch } from "#services/planner/bench/servers/program";
import { modelSettingNames } from "../settings/flags.ts";
import { type Settings, variableOf } from "../settings/table.ts";

/** Real code, written by people, that every installation has. */
export function defaultSources(): string[] {
  const require = createRequire(import.meta.url);
  return ["fastify", "commander"].map((name) => join(dirname(require.resolve(name)), "lib"));
}

export function variablesOf(settings: Partial<Settings>): Record<string, string> {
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

/** The user's model settings, for a server on loopback that touches none of their data, keys or database. */
export function scratchSettings(settings: Settings, small: string, large = "none"): Partial<Settings> {
  return {
    ...Object.fromEntries(modelSettingNames.map((name) => [name, settings[name]])),
    ...{ preset: undefined, small, large, repo: [], exclude: [] },
    ...{ host: "127.0.0.1", port: 0, dataDir: emptyDataDir(settings) },
  };
}

/** The server is given every setting, and no config file, so that a scenario can also unset one. */
export function launchTandem(settings: Partial<Settings>): Launch {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TANDEM_"));
  return {
    file: process.execPath,
    args: [fileURLToPath(new URL("../main.js", import.meta.url)), "serve", "--config", devNull],
    env: { ...Object.fromEntries(inherited), ...variablesOf(settings) },
  };
}
