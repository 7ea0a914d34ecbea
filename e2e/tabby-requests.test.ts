import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireData } from "./testing/folders.ts";
import { useServer } from "./testing/shared-server.ts";

const server = useServer();

type Recorded = {
  method: string;
  url: string;
  authorization: string;
  body?: { segments?: { prefix: string } };
};

test.for(["agent-1.5.0.jsonl", "agent-1.9.0-dev.jsonl"])(
  "every request in %s is answered",
  async (file, context) => {
    const lines = readFileSync(join(requireData(context, "tabby-requests"), file), "utf8")
      .trim()
      .split("\n");
    const suggestions = new Map<string, string>();
    for (const line of lines) {
      const { method, url, authorization, body }: Recorded = JSON.parse(line);
      const headers = { authorization, ...(body && { "content-type": "application/json" }) };
      const response = await fetch(server().url + url, {
        method,
        headers,
        body: body && JSON.stringify(body),
      });
      expect(response.status, line).toBe(200);
      const answer = (await response.json()) as { choices: { text: string }[] };
      if (url === "/v1/health")
        expect(answer).toMatchObject({ model: "SmolLM2-135M", version: { git_describe: "v0.30.0" } });
      if (!body?.segments) continue;
      expect(answer).toEqual({
        id: expect.stringMatching(/^cmpl-/),
        choices: [{ index: 0, text: expect.any(String) }],
      });
      suggestions.set(body.segments.prefix, answer.choices[0]?.text ?? "");
    }
    expect(suggestions.get("function add(a, b) {\n  ")).toBe("return a + b;");
    expect(suggestions.get("const n = items.leng")).toMatch(/^th/);
  },
);

test("neither a git_url nor source text reaches the server's output", async () => {
  const git_url = "https://user:hunter2@git.example.test/shop.git";
  await server().post("/v1/completions", { segments: { prefix: "privateName = ", git_url } });
  await server().post("/v1/completions", { segments: { prefix: 1, suffix: "privateName", git_url } });
  const { stdout, stderr } = await server().stop();
  expect(stdout + stderr).not.toMatch(/hunter2|example\.test|privateName/);
});
