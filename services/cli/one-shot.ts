import { localCaller } from "#proto/caller";
import type { CompletionReply, CompletionRequest } from "#proto/completion";
import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";
import type { ModelFacts } from "#proto/pool";
import { startPipeline } from "./pipeline.ts";
import type { Settings } from "./settings/table.ts";

/** Loads the model for one request. Someone asked for it and nobody is typing, so it gets the longest deadline. */
export async function completeOnce(
  settings: Settings,
  request: CompletionRequest,
  signal: AbortSignal,
): Promise<{ reply: CompletionReply; model: ModelFacts | undefined }> {
  const { router, close } = await startPipeline(settings, signal);
  try {
    await router.prepare(request);
    const patient = { trigger: "manual", deadlineMs: limits.maxDeadlineMs } as const;
    const reply = await router.complete({ ...request, ...patient, caller: localCaller }, signal);
    signal.throwIfAborted();
    const { model, problem } = (await router.status()).tiers.small;
    if (reply.reason === "unavailable") {
      throw new TandemError(
        "engine-unavailable",
        problem ?? "The model's process stopped before it answered.",
      );
    }
    return { reply, model };
  } finally {
    await close();
  }
}
