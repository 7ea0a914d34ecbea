import type { MsgHdrs } from "@nats-io/transport-node";
import {
  type Context,
  type Counter,
  context,
  type MeterProvider,
  metrics,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type TextMapGetter,
  trace,
} from "@opentelemetry/api";

/** Both come from a contract, never from a message, so they are fit to be labels. */
export type Callee = { service: string; method: string };

const scope = "tandem";

const getter: TextMapGetter<MsgHdrs | undefined> = {
  keys: (headers) => headers?.keys() ?? [],
  get: (headers, name) => headers?.get(name) || undefined,
};

function startSpan({ service, method }: Callee, kind: SpanKind, replica: string, parent: Context): Span {
  const attributes = {
    "rpc.system": "nats",
    "rpc.service": service,
    "rpc.method": method,
    "tandem.replica": replica,
  };
  return trace.getTracer(scope).startSpan(`${service}/${method}`, { kind, attributes }, parent);
}

/** One attempt of a call, and the headers that carry its trace. */
export function startClientSpan(
  callee: Callee,
  replica: string,
): { span: Span; headers: Record<string, string> } {
  const span = startSpan(callee, SpanKind.CLIENT, replica, context.active());
  const headers: Record<string, string> = {};
  propagation.inject(trace.setSpan(context.active(), span), headers);
  return { span, headers };
}

export function startServerSpan(
  callee: Callee,
  replica: string,
  headers: MsgHdrs | undefined,
): { span: Span; within: Context } {
  const parent = propagation.extract(ROOT_CONTEXT, headers, getter);
  const span = startSpan(callee, SpanKind.SERVER, replica, parent);
  return { span, within: trace.setSpan(parent, span) };
}

/** `problem` is one word. An error's message may quote someone's code, so it stays out. */
export function endSpan(span: Span, problem?: string): void {
  if (problem) span.setAttribute("error.type", problem).setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}

const descriptions = {
  retries: "Calls between services that went to another replica, by what happened at the one before.",
  failures: "Calls between services that ended with no result.",
};
let made:
  | { provider: MeterProvider; counters: Partial<Record<keyof typeof descriptions, Counter>> }
  | undefined;

/** A counter stays with the provider that made it, and the real one may be registered after this module loads. */
export function count(name: keyof typeof descriptions, { service, method }: Callee, reason: string): void {
  const provider = metrics.getMeterProvider();
  if (made?.provider !== provider) made = { provider, counters: {} };
  made.counters[name] ??= provider
    .getMeter(scope)
    .createCounter(`tandem.bus.${name}`, { description: descriptions[name] });
  made.counters[name].add(1, { service, method, reason });
}
