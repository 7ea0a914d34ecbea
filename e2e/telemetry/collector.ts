import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export type Span = {
  service: string;
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId: string | undefined;
  durationMs: number;
  attributes: Record<string, unknown>;
};

type Attributes = { key: string; value: object }[];
type SentSpan = Omit<Span, "attributes"> & {
  attributes: Attributes;
  startTimeUnixNano: string;
  endTimeUnixNano: string;
};
type Traces = {
  resourceSpans: { resource: { attributes: Attributes }; scopeSpans: { spans: SentSpan[] }[] }[];
};

const read = (attributes: Attributes): Record<string, unknown> =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

const spansOf = ({ resourceSpans }: Traces): Span[] =>
  resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({
        ...span,
        service: `${read(resource.attributes)["service.name"]}`,
        durationMs: Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)) / 1e6,
        attributes: read(span.attributes),
      })),
  );

/** An OTLP receiver over HTTP, on loopback. It keeps every body, and reads the spans of those in JSON. */
export async function startCollector() {
  const posts: { path: string | undefined; type: string | undefined; body: Buffer }[] = [];
  const spans: Span[] = [];
  const server = createServer(async (request, response) => {
    const post = { path: request.url, type: request.headers["content-type"], body: await buffer(request) };
    const isJson = post.type === "application/json";
    posts.push(post);
    if (isJson && post.path === "/v1/traces") spans.push(...spansOf(JSON.parse(`${post.body}`)));
    response.end(isJson ? "{}" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    spans,
    /** Each of a trace's spans by its ancestry, as `service name > service name`. */
    lineage(traceId: string): string[] {
      const own = spans.filter((span) => span.traceId === traceId);
      const describe = ({ service, name, parentSpanId }: Span): string => {
        const parent = own.find(({ spanId }) => spanId === parentSpanId);
        return `${parent ? `${describe(parent)} > ` : ""}${service} ${name}`;
      };
      return own.map(describe);
    },
    close(): void {
      server.close().closeAllConnections();
    },
  };
}
