import { trace } from "@opentelemetry/api";
import { listStages, nameMainCause } from "#proto/breakdown";
import type { Labels } from "#proto/metrics";
import type { OutcomeName, UsageEvent } from "#proto/usage";
import { measure } from "./measure.ts";
import { currentScope } from "./scope.ts";

type Completion = UsageEvent & { kind: "completion" };

/** The developer got less than a healthy server would have given. A limit at work is no failure. */
const failures = ["deadline", "busy", "unavailable", "internal", "peer-unavailable", "engine-unavailable"];

function labelOutcome(source: string, name: OutcomeName): Labels {
  const [evidence = "", outcome = ""] = name === "unknown" ? ["none", name] : name.split("-");
  return { source, evidence, outcome };
}

function observeCompletion(event: Completion): void {
  const { id, tenant, dialect, source, reason, latencyMs, cancelled, breakdown } = event;
  const edge = currentScope()?.edge;
  measure("tandem_completions_total", 1, { source, reason });
  if (!cancelled) measure("tandem_completion_duration_seconds", latencyMs / 1000, { source });
  if (!edge || !breakdown) return;
  trace
    .getActiveSpan()
    ?.setAttributes({ "tandem.dialect": dialect, "tandem.source": source, "tandem.reason": reason });
  edge.logged = true;
  edge.log({
    event: "completion",
    requestId: id,
    traceId: breakdown.traceId,
    durationMs: latencyMs,
    failed: failures.includes(reason),
    describe: () => ({
      message: `Source ${source}, reason ${reason}. ${nameMainCause(latencyMs, breakdown)}`,
      ...{ tenantId: tenant, dialect, source, reason, cancelled },
      stages: listStages(latencyMs, breakdown),
      calls: breakdown.calls,
    }),
  });
}

/** Each event passes here once, at the router that records it, so sums over routers agree with the ledger. */
export function observeEvent(event: UsageEvent): void {
  if (event.kind === "completion") observeCompletion(event);
  if (event.kind !== "outcome") return;
  const { source, outcome, replaces } = event;
  measure("tandem_outcomes_total", 1, labelOutcome(source, outcome));
  if (replaces) measure("tandem_outcomes_replaced_total", 1, labelOutcome(source, replaces));
}
