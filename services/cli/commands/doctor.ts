import type { Command } from "commander";
import type { Finding } from "../doctor/finding.ts";
import { addSettingFlags, type SettingFlags } from "../settings/flags.ts";
import { loadSettings } from "../settings/load.ts";
import { interruptibly } from "../terminal/interruption.ts";
import { print, printJson, say } from "../terminal/output.ts";

async function doctor(flags: SettingFlags & { json?: boolean }, signal: AbortSignal): Promise<void> {
  const settings = loadSettings(flags);
  const { examine } = await import("../doctor/examination.ts");
  const checks: Finding[] = [];
  for await (const finding of examine(settings, signal)) {
    signal.throwIfAborted();
    checks.push(finding);
    if (!flags.json) print(`${finding.state.padEnd(8)}${finding.name.padEnd(18)}${finding.detail}`);
  }
  const failed = checks.filter(({ state }) => state === "failed").map(({ name }) => name);
  if (flags.json) printJson({ ok: failed.length === 0, checks });
  if (failed.length === 0) return;
  say(`error: These checks failed: ${failed.join(", ")}.`);
  process.exitCode = 1;
}

export function addDoctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("Check that this machine and these settings can serve")
    .option("--json", "Print the checks as JSON");
  addSettingFlags(command).action((flags) => interruptibly((signal) => doctor(flags, signal)));
}
