import { type Attributes, ROOT_CONTEXT, type Span, trace } from "@opentelemetry/api";
import type { Call } from "#proto/completion";
import { telemetryScope } from "#proto/metrics";

/**
 * The engine is in another process, which reports the sum of each stage. So the stages are laid end to end from
 * the call's start, though a call may also wait between its passes.
 */
export function addEngineSpans(parent: Span, startMs: number, call: Call): void {
  const stages: [name: string, ms: number | undefined, Attributes][] = [
    ["queue", call.queueMs, {}],
    [
      "prefill",
      call.promptTokens > 0 ? call.prefillMs : undefined,
      { "tandem.prompt_tokens": call.promptTokens, "tandem.cached_tokens": call.cachedTokens },
    ],
    [
      "decode",
      call.promptTokens > 0 ? call.decodeMs : undefined,
      {
        "tandem.output_tokens": call.outputTokens,
        "tandem.decode_passes": call.decodePasses,
        "tandem.draft_tokens": call.draftTokens,
        "tandem.accepted_draft_tokens": call.acceptedDraftTokens,
      },
    ],
  ];
  const [tracer, within] = [trace.getTracer(telemetryScope), trace.setSpan(ROOT_CONTEXT, parent)];
  let atMs = startMs;
  for (const [name, ms, figures] of stages) {
    if (ms === undefined) continue;
    const attributes = { "tandem.tier": call.tier, ...figures };
    tracer.startSpan(name, { startTime: atMs, attributes }, within).end(atMs + ms);
    atMs += ms;
  }
}
