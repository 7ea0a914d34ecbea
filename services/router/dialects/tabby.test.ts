import { expect, test } from "vitest";
import { localCaller } from "#proto/caller";
import { startScriptedServer } from "../http/testing/scripted-server.ts";

test.each(["GET", "POST"])(
  "%s /v1/health has what the agent needs, and no chat or web server",
  async (method) => {
    const server = await startScriptedServer();
    expect((await server.send("/v1/health", { method })).body).toEqual({
      model: "tandem",
      device: "cpu",
      version: { git_describe: "v0.30.0" },
      tandem_version: "1.2.3",
    });
  },
);

test("the plugin is told to turn its telemetry off", async () => {
  const server = await startScriptedServer();
  expect((await server.send("/v1beta/server_setting")).body).toEqual({ disable_client_side_telemetry: true });
});

test("a completion keeps its snippets in order, and loses its git_url, clipboard and unknown fields", async () => {
  const server = await startScriptedServer();
  const answer = await server.post("/v1/completions", {
    language: "typescript",
    user: "someone",
    later_field: { a: 1 },
    segments: {
      prefix: "return\r\n",
      suffix: "\r\n}",
      filepath: "sum.ts",
      git_url: "https://name:password@git.example.test/shop.git",
      clipboard: "copied",
      relevant_snippets_from_recently_opened_files: [{ filepath: "seen.ts", body: "3", score: 1 }],
      relevant_snippets_from_changed_files: [{ filepath: "cart.ts", body: "2", score: 1.8 }],
      declarations: [{ filepath: "tax.ts", body: "1" }],
    },
  });
  expect(answer.body).toEqual({ id: "c1", choices: [{ index: 0, text: "a + b;" }] });
  expect(server.asked).toEqual([
    {
      caller: localCaller,
      prefix: "return\r\n",
      suffix: "\r\n}",
      path: "sum.ts",
      language: "typescript",
      trigger: "typing",
      snippets: [
        { path: "tax.ts", text: "1" },
        { path: "cart.ts", text: "2" },
        { path: "seen.ts", text: "3" },
      ],
    },
  ]);
});

test("null stands for a field left out", async () => {
  const server = await startScriptedServer();
  const segments = { prefix: "a", suffix: null, filepath: null, git_url: null, declarations: null };
  await server.post("/v1/completions", { language: null, temperature: null, seed: null, segments });
  expect(server.asked).toEqual([
    { caller: localCaller, prefix: "a", suffix: "", snippets: [], trigger: "typing" },
  ]);
});

test.each([
  [0.8, "manual"],
  [0.1, "typing"],
  [0, "typing"],
])("a temperature of %d means %s", async (temperature, trigger) => {
  const server = await startScriptedServer();
  await server.post("/v1/completions", { temperature, segments: { prefix: "a" } });
  expect(server.asked[0]?.trigger).toBe(trigger);
});

test("an event is acknowledged", async () => {
  const server = await startScriptedServer();
  const event = { type: "select", completion_id: "c1", choice_index: 0, select_kind: "line", elapsed: 420 };
  expect((await server.post("/v1/events?select_kind=line", event)).status).toBe(200);
});

test.each([
  ["/v1/completions", { prompt: "a" }, "segments: expected object"],
  ["/v1/completions", { segments: { prefix: 1 } }, "segments.prefix: expected string"],
  ["/v1/events", { type: "hover", completion_id: "c1" }, "type: "],
  ["/v1/events", { type: "view" }, "completion_id: "],
])("%s refuses %j, naming the field", async (route, body, cause) => {
  const server = await startScriptedServer();
  expect(await server.post(route, body)).toMatchObject({
    status: 400,
    body: { error: { code: "invalid-request", message: expect.stringContaining(cause) } },
  });
});
