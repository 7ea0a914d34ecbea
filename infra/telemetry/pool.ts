import { SpanStatusCode, trace } from "@opentelemetry/api";
import { formatMs, roundMs } from "#proto/breakdown";
import type { Call, Tier } from "#proto/completion";
import { telemetryScope } from "#proto/metrics";
import type { GenerateResult, Pool } from "#proto/pool";
import type { LogRequest } from "#proto/telemetry";
import { currentIds } from "./context.ts";
import { addEngineSpans } from "./engine-spans.ts";
import { measure, watch } from "./instruments.ts";

type Purpose = "request" | "warm-up";

const failures = ["failed", "busy", "unavailable", "deadline"];

function count(tier: Tier, purpose: Purpose, finish: string, result: GenerateResult | undefined): void {
  if (result?.kind === "refused") measure("tandem_engine_refusals_total", 1, { tier, reason: finish });
  else measure("tandem_engine_calls_total", 1, { tier, purpose, finish });
  if (result?.kind !== "generated") return;
  const { call } = result;
  measure("tandem_prompt_tokens_total", call.promptTokens, { tier, purpose });
  measure("tandem_cached_tokens_total", call.cachedTokens, { tier, purpose });
  measure("tandem_prefill_seconds_total", call.prefillMs / 1000, { tier, purpose });
  // A warm-up waits for as long as any request does, so its delay says nothing of a need for workers.
  if (purpose === "warm-up") return;
  if (call.queueMs !== undefined) measure("tandem_queue_delay_seconds", call.queueMs / 1000, { tier });
  measure("tandem_decode_seconds_total", call.decodeMs / 1000, { tier });
  measure("tandem_output_tokens_total", call.outputTokens, { tier });
  if (call.draftTokens === 0) return;
  measure("tandem_draft_tokens_total", call.draftTokens, { tier });
  measure("tandem_accepted_draft_tokens_total", call.acceptedDraftTokens, { tier });
}

const figuresOf = (call: Call): Record<string, number> => ({
  queueMs: roundMs(call.queueMs ?? 0),
  prefillMs: roundMs(call.prefillMs),
  decodeMs: roundMs(call.decodeMs),
  promptTokens: call.promptTokens,
  cachedTokens: call.cachedTokens,
  outputTokens: call.outputTokens,
});

/** Calls overlap, so the sum of their times would count a shared pass once for each. */
function watchLoad(tier: Tier): (step: 1 | -1) => void {
  let [calls, busyMs, sinceMs] = [0, 0, 0];
  const advance = (step: number): void => {
    const nowMs = performance.now();
    if (calls > 0) busyMs += nowMs - sinceMs;
    [calls, sinceMs] = [calls + step, nowMs];
  };
  watch("tandem_engine_calls_in_flight", (observe) => observe(calls, { tier }));
  watch("tandem_engine_busy_seconds_total", (observe) => {
    advance(0);
    observe(busyMs / 1000, { tier });
  });
  return advance;
}

/** The pool, with spans, metrics and a line of log for each call. */
export function observePool<Observed extends Pool>(pool: Observed, tier: Tier, log: LogRequest): Observed {
  const changeLoad = watchLoad(tier);
  const generate: Pool["generate"] = async (request, signal) => {
    const purpose = request.stop.maxTokens === 0 ? "warm-up" : "request";
    const [ids, startMs] = [currentIds(), performance.now()];
    // The SDK's own reading of the time is in whole milliseconds, and the stages must fit in their parent.
    const startTime = Date.now();
    const span = trace.getTracer(telemetryScope).startSpan("generate", { startTime });
    let result: GenerateResult | undefined;
    changeLoad(1);
    try {
      result = await pool.generate(request, signal);
      return result;
    } finally {
      changeLoad(-1);
      const durationMs = performance.now() - startMs;
      const call = result?.kind === "generated" ? result.call : undefined;
      const finish = result?.kind === "refused" ? result.reason : (result?.finish ?? "failed");
      const failed = failures.includes(finish) && purpose === "request";
      count(tier, purpose, finish, result);
      if (span.isRecording()) {
        span.setAttributes({ "tandem.tier": tier, "tandem.purpose": purpose, "tandem.finish": finish });
        if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
        if (call) addEngineSpans(span, startTime, call);
        span.end(startTime + durationMs);
      }
      const describe = () => ({
        message: `The ${tier} tier's call ended in ${formatMs(durationMs)}: ${finish}.`,
        ...{ tier, purpose, finish },
        ...(call && figuresOf(call)),
      });
      if (ids) log({ event: "generate", ...ids, durationMs, failed, describe });
    }
  };
  return { ...pool, generate };
}
