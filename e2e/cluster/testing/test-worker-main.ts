// `tandem run pool` with the test engine in place of a model's process.
import { Command, Option } from "commander";
import { servePool } from "#infra/nats/pool";
import { watchTier } from "#infra/telemetry/instruments";
import { observePool } from "#infra/telemetry/pool";
import { ownerOf } from "#proto/caller";
import type { Tier } from "#proto/completion";
import { limits } from "#proto/limits";
import type { Pool } from "#proto/pool";
import { runRole } from "#services/cli/roles/process";
import type { Role } from "#services/cli/roles/role";
import { addSettingFlags, roleSettingNames, type SettingFlags } from "#services/cli/settings/flags";
import { loadSettings } from "#services/cli/settings/load";
import { abortOnInterrupt } from "#services/cli/terminal/interruption";
import { logRequest } from "#services/cli/terminal/output";
import type { Mount } from "#services/router/http/shell";
import type { Visit } from "./test-worker.ts";
import { testPool } from "./test-worker-pool.ts";

const command = new Command("test-worker")
  .addOption(new Option("--tier <tier>").choices(["small", "large"]).makeOptionMandatory())
  .option("--pass-ms <ms>", "The time of each pass; 0 is instant", Number, 0)
  .option("--visits", "List every request at GET /visits");
const flags = addSettingFlags(command, roleSettingNames.pool)
  .parse()
  .opts<SettingFlags & { tier: Tier; passMs: number; visits?: boolean }>();
if (!(flags.passMs >= 0)) command.error("--pass-ms must be a number, 0 or more.");

const role: Role = async ({ settings, bus, defer }) => {
  const pool = await testPool(flags.tier, flags.passMs, settings);
  const visits: Visit[] = [];
  const generate: Pool["generate"] = (request, signal) => {
    const document = ownerOf(request.caller) + request.document;
    visits.push({ document, atMs: Number(process.hrtime.bigint()) / 1e6 });
    return pool.generate(request, signal);
  };
  const listVisits: Mount = async (app) => void app.get("/visits", async () => visits);
  watchTier(flags.tier, pool.status);
  const observed = observePool(flags.visits ? { ...pool, generate } : pool, flags.tier, logRequest);
  const serving = servePool(bus, flags.tier, observed);
  defer(() => serving.drain());
  return { mounts: flags.visits ? [listVisits] : [], readiness: async () => bus.problem() };
};

const settings = loadSettings(flags);
await runRole("pool", role, settings, abortOnInterrupt(settings.drainDelayMs + limits.maxDeadlineMs));
