import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test, vi } from "vitest";
import { runTandem } from "../testing/command.ts";
import { scratchFolder } from "../testing/folders.ts";
import { requireProgram } from "../testing/programs.ts";
import { startServer } from "../testing/server.ts";
import { startCollector } from "./collector.ts";
import { scrape } from "./scrape.ts";

const promtool = { name: "promtool", debianPackage: "prometheus", standsAlone: true };
const request = { prefix: "def CANARY_add(a, b):\n    return", path: "CANARY/sum.py" };
const patiently = { timeout: 30_000 };

async function serve(flags: string[], env: Record<string, string> = {}) {
  const server = await startServer(flags, { env });
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

test("a real model's call is in the trace, the metrics and the explanation alike", async () => {
  const collector = await startCollector();
  onTestFinished(collector.close);
  const dataDir = scratchFolder();
  const server = await serve(["--otlp-url", collector.url, "--slow-ms", "0", "--data-dir", dataDir], {
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "50",
  });
  const { id, calls } = await server.complete(request);
  const [call] = calls;
  await vi.waitFor(
    () => expect(collector.spans.map(({ name }) => name)).toContain("POST /tandem/v1/complete"),
    patiently,
  );

  const root = collector.spans.find(({ attributes }) => attributes["tandem.request_id"] === id);
  const generate = "tandem POST /tandem/v1/complete > tandem generate";
  expect(collector.lineage(`${root?.traceId}`)).toEqual(
    expect.arrayContaining(["queue", "prefill", "decode"].map((stage) => `${generate} > tandem ${stage}`)),
  );
  const prefill = collector.spans.find(({ name }) => name === "prefill");
  expect(prefill?.durationMs).toBeCloseTo(Number(call?.prefillMs), 1);
  expect(prefill?.attributes["tandem.prompt_tokens"]).toBe(call?.promptTokens);

  const { value } = await scrape(server.url);
  expect(value("tandem_prompt_tokens_total", { tier: "small" })).toBe(call?.promptTokens);
  expect(value("tandem_queue_delay_seconds_sum")).toBeCloseTo(Number(call?.queueMs) / 1000, 6);
  expect(value("tandem_engine_busy_seconds_total")).toBeGreaterThan(Number(call?.prefillMs) / 1000);
  expect(value("tandem_tier_state", { tier: "small", state: "ready" })).toBe(1);
  expect(value("tandem_tier_state", { tier: "large", state: "off" })).toBe(1);
  expect(server.output.stderr).toMatch(
    new RegExp(`^slow request ${id}: .*small prefill .*${root?.traceId}`, "m"),
  );
  expect(collector.posts.filter(({ path }) => path !== "/v1/traces")).toEqual([]);

  collector.close();
  await server.complete({ prefix: "x = " });
  const { status, stderr } = await server.stop();
  expect([status, stderr]).toEqual([0, expect.stringContaining("warning: Telemetry is being lost")]);

  const { stdout } = await runTandem(["explain", id, "--data-dir", dataDir]);
  expect(stdout).toMatch(new RegExp(`call 1, small: prefill .* 0 of ${call?.promptTokens} tokens cached`));
  expect(stdout).toContain(`Trace    ${root?.traceId}\n`);
  expect([stdout, stderr, ...collector.posts.map(({ body }) => body)].join()).not.toMatch(
    /CANARY|tandem-test-/,
  );
  for (const [typed, message] of [
    ["cmpl-unknown", /^error: The ledger has no completion with that id\..*\n$/],
    ["..", /^error: The id must be a reply's.*\n$/],
  ] as const) {
    const outcome = await runTandem(["explain", typed, "--data-dir", dataDir]);
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  }
});

test("with no collector, ids and metrics work, and promtool accepts the metrics", async (context) => {
  const server = await serve(["--log-format", "json", "--log-requests", "all"]);
  const before = await scrape(server.url);
  for (const name of [
    "tandem_queue_delay_seconds_count",
    "tandem_large_calls_wanted_total",
    "tandem_outcomes_total",
    "tandem_draft_tokens_total",
    "tandem_usage_events_dropped_total",
  ])
    expect([name, before.value(name)]).toEqual([name, 0]);

  const prompt = ["a = ", "b = "];
  const response = await server.post("/v1/completions", { model: "m", prompt, max_tokens: 2 });
  const { id } = (await response.json()) as { id: string };
  expect(response.headers.get("x-request-id")).toBe(id);
  const ledger = await (await fetch(`${server.url}/tandem/v1/admin/tenants/default/usage`)).json();
  expect(ledger).toMatchObject({ requests: 2 });

  await fetch(`${server.url}/CANARY?CANARY`, {
    headers: { "x-request-id": "CANARY", traceparent: "CANARY" },
  });
  const { text, value } = await scrape(server.url);
  expect(value("tandem_http_requests_total", { route: "other", status: "404" })).toBe(1);
  const { stdout, stderr } = await server.stop();
  const lines = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const own = lines.filter(({ requestId }) => requestId === id);
  expect(own.map(({ event }) => event)).toEqual(
    expect.arrayContaining(["assemble", "generate", "completion"]),
  );
  expect([...new Set(own.map(({ traceId }) => traceId))]).toEqual([expect.stringMatching(/^[\da-f]{32}$/)]);
  expect(stdout).toBe(`listening on ${server.url}\n`);
  expect(text + stderr).not.toContain("CANARY");

  const program = await requireProgram(context, promtool);
  for (const input of [before.text, text]) execFileSync(program, ["check", "metrics"], { input });
});
