import { type Context, context, ROOT_CONTEXT, type TextMapPropagator, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { suppressTracing, W3CTraceContextPropagator } from "@opentelemetry/core";
import { type RequestLine, type RequestScope, requestIdHeader, requestKey } from "#proto/telemetry";

/** Only an HTTP request starts a trace. Polls and announcements would otherwise start one each, all day. */
const outsideRequests = suppressTracing(ROOT_CONTEXT);

class RequestContexts extends AsyncLocalStorageContextManager {
  override active(): Context {
    const active = super.active();
    return active === ROOT_CONTEXT ? outsideRequests : active;
  }
}

const w3c = new W3CTraceContextPropagator();
const scopeIn = (within: Context): RequestScope | undefined =>
  within.getValue(requestKey) as RequestScope | undefined;

/** The trace and the request's id, and no baggage: a client could put anything there. */
const propagator: TextMapPropagator = {
  fields: () => [...w3c.fields(), requestIdHeader],
  inject(within, carrier, setter) {
    const scope = scopeIn(within);
    if (scope) setter.set(carrier, requestIdHeader, scope.id);
    w3c.inject(within, carrier, setter);
  },
  extract(within, carrier, getter) {
    const traced = w3c.extract(within, carrier, getter);
    const id = getter.get(carrier, requestIdHeader);
    if (typeof id === "string") return traced.setValue(requestKey, { id } satisfies RequestScope);
    return traced === within ? suppressTracing(within) : traced;
  },
};

/** Once these are registered, a request's id and trace follow its work, within this process and into messages. */
export const following = { contextManager: new RequestContexts(), textMapPropagator: propagator };

/** Undefined for work that no request waits for. */
export function currentIds(): Pick<RequestLine, "requestId" | "traceId"> | undefined {
  const active = context.active();
  const scope = scopeIn(active);
  return scope && { requestId: scope.id, traceId: trace.getSpanContext(active)?.traceId };
}
