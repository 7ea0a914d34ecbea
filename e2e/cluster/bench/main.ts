import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { Command } from "commander";
import { defaultSources } from "#services/cli/bench/launch";
import { reader } from "#services/cli/settings/reader";
import { integer, oneOf } from "#services/cli/settings/values";
import { describeFailure } from "#services/cli/terminal/failure";
import { interruptibly } from "#services/cli/terminal/interruption";
import { print, say } from "#services/cli/terminal/output";
import { readSources } from "#services/planner/bench/workload/sources";
import { drawScripts } from "#services/planner/load/keystrokes";
import { affinity } from "./affinity.ts";
import { faults } from "./faults.ts";
import { hop } from "./hop.ts";
import { overload } from "./overload.ts";
import type { Options, Part } from "./part.ts";
import { throughput } from "./throughput.ts";

const parts = {
  "hop-tiny": hop("tiny"),
  "hop-instant": hop("instant"),
  affinity: affinity(30),
  // Enough that the busiest of the workers refuses requests.
  "affinity-saturated": affinity(60),
  throughput,
  overload,
  faults,
} satisfies Record<string, Part>;
const names = Object.keys(parts) as (keyof typeof parts)[];

const count = reader(integer(1, 1_000_000));
const flags = new Command("npm run bench:cluster --")
  .description("Measure a real cluster on this machine against its targets; about 20 minutes")
  .option("--only <parts>", `Some of ${names.join(",")}`, (text) => text.split(",").map(reader(oneOf(names))))
  .option("--keystrokes <n>", "For the hop (default: 300 on tiny, 3000 on the instant engine)", count)
  .option("--seconds <n>", "Of each rate, for affinity and overload", count, 20)
  .option("--rate <n>", "Requests a second, for throughput", count, 500)
  .option("--requests <n>", "For throughput", count, 200_000)
  .option("--profile <dir>", "Write a CPU profile of each role there", (path) => resolve(path))
  .option("--verbose", "Show what the roles log")
  .parse()
  .opts<Omit<Options, "scripts" | "signal"> & { only?: typeof names }>();

await interruptibly(async (signal) => {
  const scripts = drawScripts(await readSources(defaultSources()), [], 1);
  const machine = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  print(`${machine}. Load average before the run: ${loadavg()[0]?.toFixed(1)}.`);
  for (const name of flags.only ?? names) {
    say(`Running ${name}...`);
    const { paragraphs, targets } = await parts[name]({ ...flags, scripts, signal });
    const verdicts = targets.map(
      ({ target, found, met }) => `- ${met ? "MET" : "MISSED"}: ${target}. ${found}.`,
    );
    print(["", `## ${name}`, ...paragraphs, verdicts.join("\n")].join("\n\n").slice(1));
    if (targets.some(({ met }) => !met)) process.exitCode = 1;
  }
}).catch((error) => {
  say(`error: ${describeFailure(error)}`);
  process.exit(1);
});
