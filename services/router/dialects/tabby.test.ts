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

test("a completion keeps its snippets in order, and loses its credentials, clipboard and unknown fields", async () => {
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
      dialect: "tabby",
      prefix: "return\r\n",
      suffix: "\r\n}",
      path: "sum.ts",
      repository: "https://git.example.test/shop.git",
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
    { caller: localCaller, dialect: "tabby", prefix: "a", suffix: "", snippets: [], trigger: "typing" },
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

test.each([
  ["git@git.example.test:acme/shop.git", "git@git.example.test:acme/shop.git"],
  ["ssh://git@git.example.test:22/shop", "ssh://git.example.test:22/shop"],
  ["https://name:p@ss/word@git.example.test/shop?token=a@b", "https://git.example.test/shop"],
  ["name:password@git.example.test:shop", "git.example.test:shop"],
  ["", undefined],
])("the git_url %s is the repository %s", async (git_url, repository) => {
  const server = await startScriptedServer();
  await server.post("/v1/completions", { segments: { prefix: "a", git_url } });
  expect(server.asked[0]?.repository).toBe(repository);
});

test.each([
  ["", { type: "view" }, "shown"],
  ["", { type: "dismiss", elapsed: 900 }, "shown"],
  ["", { type: "select" }, "accepted"],
  ["", { type: "select", select_kind: "line" }, "partial"],
  ["?select_kind=line", { type: "select" }, "partial"],
  ["", { type: "select", completion_id: "forgotten" }, "accepted"],
])("the event %s %j is acknowledged, and means %s", async (query, fields, outcome) => {
  const server = await startScriptedServer();
  const event = { completion_id: "c1", choice_index: 0, ...fields };
  expect((await server.post(`/v1/events${query}`, event)).status).toBe(200);
  expect(server.reported).toEqual([{ caller: localCaller, id: event.completion_id, outcome }]);
});

test.each([
  ["/v1/completions", { language: "c" }, "segments: expected object"],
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
