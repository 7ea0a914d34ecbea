import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import type { RequestExplanation } from "#proto/admin/explanation";
import type { CompletionReply } from "#proto/completion";
import { startCluster, untilReady } from "../cluster/testing/cluster.ts";
import { testWorker } from "../cluster/testing/test-worker.ts";
import { adminKey, operatorOf } from "../testing/keyed-server.ts";
import { startCollector } from "./collector.ts";
import { scrape } from "./scrape.ts";

const patiently = { timeout: 30_000, interval: 100 };
const request = {
  prefix: "const CANARY_source = ",
  path: "CANARY/path.js",
  language: "CANARY",
  repository: "https://git.example.com/CANARY.git",
  snippets: [{ path: "CANARY.js", text: "CANARY_snippet()" }],
  trigger: "manual",
};

test("a forwarded request is one trace and one id across the roles, and none of its text gets out", async (context) => {
  const collector = await startCollector();
  onTestFinished(collector.close);
  const cluster = await startCluster(context, {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "50",
  });
  onTestFinished(cluster.close);
  const program = await testWorker();
  const pushing = {
    OTEL_EXPORTER_OTLP_PROTOCOL: "",
    OTEL_METRICS_EXPORTER: "otlp",
    OTEL_METRIC_EXPORT_INTERVAL: "1000",
  };
  const control = await cluster.add("control", ["--admin-key", adminKey], { env: pushing });
  const assembler = await cluster.add("assembler");
  await cluster.add("pool", ["--tier", "small"], { program });
  const large = await cluster.add("pool", ["--tier", "large", "--pass-ms", "100"], { program });
  const routers = [await cluster.add("router"), await cluster.add("router")];
  await Promise.all(cluster.members().map((member) => untilReady(member)));

  const operator = operatorOf(control.url);
  for (const id of ["canary-tenant", "other"]) await operator.tenants("POST", "", { id });
  const { key } = await operator.issue("canary-tenant", { user: "CANARY-user" });
  const admins = [
    await operator.issue("canary-tenant", { user: "admin", admin: true }),
    await operator.issue("other", { user: "admin", admin: true }),
  ];
  const authorization = `Bearer ${key}`;
  for (const { url } of routers)
    await vi.waitFor(async () => {
      const status = await (await fetch(`${url}/tandem/v1/status`, { headers: { authorization } })).json();
      expect(status).toMatchObject({ routers: 2, tiers: { large: { state: "ready" } } });
    }, patiently);

  // One of the two routers owns the developer, and the other forwards.
  const sent: { id: string; traceId: string }[] = [];
  for (const [index, { url }] of routers.entries()) {
    const traceId = randomBytes(16).toString("hex");
    const traceparent = `00-${traceId}-00f067aa0ba902b7-01`;
    const text = { tracestate: "a=CANARY", baggage: "a=CANARY", "x-request-id": "CANARY" };
    const response = await fetch(`${url}/tandem/v1/complete?CANARY`, {
      method: "POST",
      headers: { authorization, "content-type": "application/json", traceparent, ...text },
      body: JSON.stringify({ ...request, path: `${index}${request.path}` }),
    });
    const { id, calls } = (await response.json()) as CompletionReply;
    expect([response.headers.get("x-request-id"), calls[0]?.tier]).toEqual([id, "large"]);
    sent.push({ id, traceId });
  }

  const forwarding =
    "tandem-router POST /tandem/v1/complete > tandem-router router/complete > tandem-router router/complete";
  const generate = `${forwarding} > tandem-router pool-large/generate > tandem-pool pool-large/generate > tandem-pool generate`;
  const { id, traceId } = await vi.waitFor(() => {
    const forwarded = sent.find(({ traceId }) => collector.lineage(traceId).includes(forwarding));
    if (!forwarded) throw new Error("No trace shows forwarding.");
    expect(collector.lineage(forwarded.traceId)).toEqual(
      expect.arrayContaining([
        `${forwarding} > tandem-router assembler/assemble > tandem-assembler assembler/assemble > tandem-assembler assemble`,
        ...["queue", "prefill", "decode"].map((stage) => `${generate} > tandem-pool ${stage}`),
      ]),
    );
    return forwarded;
  }, patiently);
  const roots = collector.spans.filter(({ parentSpanId }) => !parentSpanId);
  expect([...new Set(roots.map(({ name }) => name))]).toEqual(["GET /tandem/v1/status"]);

  const linesOf = ({ log }: typeof large) =>
    log()
      .split("\n")
      .filter((line) => line && !line.startsWith("listening on "))
      .map((line) => JSON.parse(line));
  const ids = { requestId: id, traceId };
  expect(linesOf(large)).toContainEqual(expect.objectContaining({ ...ids, event: "generate", role: "pool" }));
  expect(linesOf(assembler)).toContainEqual(expect.objectContaining({ ...ids, event: "assemble" }));
  expect(routers.flatMap(linesOf).filter(({ requestId }) => requestId === id)).toMatchObject([
    { ...ids, event: "completion", reason: "manual" },
  ]);

  const path = `/tandem/v1/admin/usage/requests/${id}`;
  const explanation: RequestExplanation = await admins[0]?.json("GET", path);
  expect(explanation).toMatchObject({ id, traceId, traced: true, calls: [{ tier: "large" }] });
  expect(explanation.stages.map(({ stage }) => stage)).toEqual(
    expect.arrayContaining(["forwarding", "context"]),
  );
  expect(explanation.stages.reduce((sum, { ms }) => sum + ms, 0)).toBeCloseTo(explanation.latencyMs, 0);
  expect((await admins[1]?.send("GET", path))?.status).toBe(404);
  expect((await fetch(control.url + path, { headers: { authorization } })).status).toBe(401);

  const metrics = await Promise.all(cluster.members().map(({ url }) => scrape(url)));
  const total = (name: string, labels = {}): number =>
    metrics.reduce((sum, each) => sum + (each.value(name, labels) ?? 0), 0);
  expect(total("tandem_build_info")).toBe(6);
  expect(total("tandem_completions_total")).toBe(2);
  expect(total("tandem_large_calls_made_total", { cause: "manual" })).toBe(2);
  expect(total("tandem_queue_delay_seconds_count", { tier: "large" })).toBe(2);
  await vi.waitFor(() => {
    const binary = collector.posts.filter(({ type }) => type === "application/x-protobuf");
    expect(new Set(binary.map(({ path }) => path))).toEqual(new Set(["/v1/traces", "/v1/metrics"]));
  }, patiently);

  const everything = [
    ...collector.posts.map(({ body }) => body),
    ...cluster.members().map(({ log }) => log()),
    ...metrics.map(({ text }) => text),
  ].join();
  expect(everything).not.toMatch(/canary/i);
  for (const secret of [key, adminKey]) expect(everything).not.toContain(secret);
});
