// `tandem run pool` with the test engine in place of a model's process.
import { Command, Option } from "commander";
import { servePool } from "#infra/nats/pool";
import type { Tier } from "#proto/completion";
import { limits } from "#proto/limits";
import { runRole } from "#services/cli/roles/process";
import type { Role } from "#services/cli/roles/role";
import { addSettingFlags, roleSettingNames, type SettingFlags } from "#services/cli/settings/flags";
import { loadSettings } from "#services/cli/settings/load";
import { abortOnInterrupt } from "#services/cli/terminal/interruption";
import { testPool } from "./test-worker-pool.ts";

const command = new Command("test-worker")
  .addOption(new Option("--tier <tier>").choices(["small", "large"]).makeOptionMandatory())
  .option("--pass-ms <ms>", "The time of each pass; 0 is instant", Number, 0);
const flags = addSettingFlags(command, roleSettingNames.pool)
  .parse()
  .opts<SettingFlags & { tier: Tier; passMs: number }>();
if (!(flags.passMs >= 0)) command.error("--pass-ms must be a number, 0 or more.");

const role: Role = async ({ settings, bus, defer }) => {
  const serving = servePool(bus, flags.tier, await testPool(flags.tier, flags.passMs, settings));
  defer(() => serving.drain());
  return { readiness: async () => bus.problem() };
};

const settings = loadSettings(flags);
await runRole("pool", role, settings, abortOnInterrupt(settings.drainDelayMs + limits.maxDeadlineMs));
