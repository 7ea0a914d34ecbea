import { SpanStatusCode, trace } from "@opentelemetry/api";
import type { Assembler, Context } from "#proto/assembler";
import { formatMs } from "#proto/breakdown";
import { telemetryScope } from "#proto/metrics";
import type { LogRequest } from "#proto/telemetry";
import { currentIds } from "./context.ts";
import { measure } from "./instruments.ts";

/** The assembler, with a span, a measure and a line of log for each search. */
export function observeAssembler(assembler: Assembler, log: LogRequest): Assembler {
  async function observe<Found extends Pick<Context, "snippets" | "indexProblem">>(
    search: "assemble" | "refine",
    signal: AbortSignal,
    work: () => Promise<Found>,
  ): Promise<Found> {
    const [ids, startMs] = [currentIds(), performance.now()];
    const span = trace.getTracer(telemetryScope).startSpan(search);
    let found: Found | undefined;
    try {
      found = await work();
      return found;
    } finally {
      const durationMs = performance.now() - startMs;
      const snippets = found?.snippets.length ?? 0;
      // The problem's own words may name a repository.
      const unfinished = signal.aborted ? "cancelled" : "failed";
      const finish = !found ? unfinished : found.indexProblem ? "without-index" : "done";
      measure("tandem_context_duration_seconds", durationMs / 1000, { search });
      if (finish === "failed") span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttributes({ "tandem.snippets": snippets, "tandem.finish": finish }).end();
      const describe = () => ({
        message: `A search for snippets found ${snippets} in ${formatMs(durationMs)}: ${finish}.`,
        ...{ snippets, finish },
      });
      if (ids) log({ event: search, ...ids, durationMs, failed: finish === "failed", describe });
    }
  }
  return {
    assemble: (request, signal) => observe("assemble", signal, () => assembler.assemble(request, signal)),
    refine: (request, signal) => observe("refine", signal, () => assembler.refine(request, signal)),
  };
}
