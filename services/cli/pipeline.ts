import { join } from "node:path";
import type { ModelFacts } from "#proto/pool";
import { createAssembler } from "#services/assembler/assembler";
import { locateLibraries } from "#services/pool/libraries/locate";
import { startPool } from "#services/pool/process/supervisor";
import { createRouter, type LocalRouter } from "#services/router/router";
import { obtainModel } from "./model-source.ts";
import type { Settings } from "./settings/table.ts";
import { say } from "./terminal/output.ts";
import { showProgress } from "./terminal/progress.ts";

export type Pipeline = { router: LocalRouter; close(): Promise<void> };

/** Hands the services to each other in one process. Resolves once the small tier can complete. */
export async function startPipeline(settings: Settings, signal: AbortSignal): Promise<Pipeline> {
  const { device, registryUrl, threads, cacheMb, promptTokens, queueLength, layout, family, fimTokens } =
    settings;
  // Libraries come first: a missing GPU should not be found after a download of gigabytes.
  const directory = join(settings.dataDir, "libraries");
  const libraryDirs = await locateLibraries(
    { device, directory, registryUrl, onProgress: showProgress(), say },
    signal,
  );
  const model = await obtainModel(settings, signal);
  signal.throwIfAborted();

  const tuning = { threads, cacheMb, promptTokens, queueLength, layout, family, fimTokens };
  const small = await startPool(
    { tier: "small", model, libraryDirs, device, environment: process.env, ...tuning },
    say,
    signal,
  );
  const router = createRouter({ small, assembler: createAssembler() });
  const close = async (): Promise<void> => {
    router.close();
    await small.close();
  };
  if (signal.aborted) await close();
  signal.throwIfAborted();
  return { router, close };
}

export function describeModel({ name, device, threads, promptTokens, family }: ModelFacts): string {
  const format = family === "none" ? "no fill-in-the-middle markers" : `${family} format`;
  return `${name} (${format}) on ${device}, with ${threads} ${threads === 1 ? "thread" : "threads"} and prompts of up to ${promptTokens} tokens`;
}
