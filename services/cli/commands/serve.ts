import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { Tier } from "#proto/completion";
import { manifest } from "../manifest.ts";
import { addSettingFlags, type SettingFlags } from "../settings/flags.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/table.ts";
import { abortOnInterrupt } from "../terminal/interruption.ts";
import { print, say } from "../terminal/output.ts";

async function serve(settings: Settings, signal: AbortSignal): Promise<void> {
  // Code that runs once a keystroke would otherwise stay interpreted for minutes.
  setFlagsFromString("--always-sparkplug");
  const interrupted = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const { startHttpServer } = await import("#services/router/http/server");
  const { wantsLarge } = await import("../model-source.ts");
  const { startPipeline } = await import("../pipeline.ts");
  const { describeModel } = await import("../tiers.ts");
  const { createPendingRouter } = await import("../pending-router.ts");

  // The port is taken first, so that a busy one is found before any download.
  const router = createPendingRouter(wantsLarge(settings));
  const { host, port } = settings;
  const server = await startHttpServer({ router, host, port, version: manifest.version, log: say });
  let closePipeline = async (): Promise<void> => {};
  try {
    const pipeline = await startPipeline(settings, "watch", signal);
    closePipeline = pipeline.close;
    router.resolve(pipeline.router);
    const announce = async (tier: Tier): Promise<void> => {
      const { model } = (await router.status()).tiers[tier];
      if (model) say(`Serving ${describeModel(model)}, as the ${tier} tier.`);
    };
    await announce("small");
    print(`listening on ${server.url}`);
    await pipeline.largeSettled;
    await announce("large");
    await interrupted;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await server.close();
    await closePipeline();
  }
}

export function addServeCommand(program: Command): void {
  const command = program.command("serve").description("Serve completions to editors over HTTP");
  addSettingFlags(command).action((flags: SettingFlags) => serve(loadSettings(flags), abortOnInterrupt()));
}
