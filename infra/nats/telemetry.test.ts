import { context, propagation, SpanKind, trace } from "@opentelemetry/api";
import { metrics, NodeSDK, tracing } from "@opentelemetry/sdk-node";
import { afterAll, expect, test } from "vitest";
import { addCaller, addWorker, deadlineMs, natsFor } from "./testing/toy.ts";

class Reader extends metrics.MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

const [exporter, reader] = [new tracing.InMemorySpanExporter(), new Reader()];
const sdk = new NodeSDK({
  autoDetectResources: false,
  spanProcessors: [new tracing.SimpleSpanProcessor(exporter)],
  metricReaders: [reader],
  logRecordProcessors: [],
});
sdk.start();
afterAll(() => sdk.shutdown());

test("a trace and its baggage cross to the service, and the spans hold no text", async (testContext) => {
  const nats = await natsFor(testContext, { config: "max_payload: 4096" });
  await addWorker(nats, {
    async work({ text }) {
      trace.getTracer("test").startSpan("inner").end();
      throw new Error(`${propagation.getActiveBaggage()?.getEntry("request")?.value} ${text.length} my_code`);
    },
  });
  const { call } = await addCaller(nats, 1);
  const outer = trace.getTracer("test").startSpan("outer");
  const baggage = propagation.createBaggage({ request: { value: "a\r\né" } });
  const within = propagation.setBaggage(trace.setSpan(context.active(), outer), baggage);
  const result = context.with(within, () =>
    call("work", { text: "my_code".repeat(1_000) }, { key: "my_code", deadlineMs }),
  );
  await expect(result).rejects.toThrow("a\r\né 7000 my_code");

  const spans = exporter.getFinishedSpans();
  expect(spans.map(({ name, kind }) => [name, kind])).toEqual([
    ["inner", SpanKind.INTERNAL],
    ["toy/work", SpanKind.SERVER],
    ["toy/work", SpanKind.CLIENT],
  ]);
  const parents = [...spans.slice(1), outer].map((span) => span.spanContext().spanId);
  expect(spans.map((span) => span.parentSpanContext?.spanId)).toEqual(parents);
  expect(spans[2]?.attributes).toMatchObject({ "rpc.service": "toy", "error.type": "internal" });
  expect(
    JSON.stringify(spans.map(({ attributes, events, status }) => [attributes, events, status])),
  ).not.toContain("my_code");
});

test("retries and failures are counted by reason", async (testContext) => {
  const nats = await natsFor(testContext);
  const { call, list } = await addCaller(nats, 0);
  const terms = { key: "", deadlineMs };
  await expect(call("note", { text: "" }, terms)).rejects.toThrow("No replica of toy is running.");
  await Promise.all([addWorker(nats), addWorker(nats)]);
  await expect.poll(() => list().filter(({ ready }) => ready), { timeout: deadlineMs }).toHaveLength(2);
  for (const text of "ab") await call("note", { text }, { ...terms, isBusy: () => true });

  const all = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  const points = all.flatMap(({ descriptor, dataPoints }) =>
    dataPoints.map(({ attributes, value }) => ({ name: descriptor.name, ...attributes, value })),
  );
  expect(points.filter(({ method }) => method === "note")).toEqual([
    { name: "tandem.bus.failures", service: "toy", method: "note", reason: "no-replica", value: 1 },
    { name: "tandem.bus.retries", service: "toy", method: "note", reason: "busy", value: 2 },
  ]);
});
