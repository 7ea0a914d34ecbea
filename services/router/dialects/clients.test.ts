import { describe, expect, test, vi } from "vitest";
import { localCaller } from "#proto/caller";
import { LimitError } from "#proto/errors";
import { startScriptedServer } from "../http/testing/scripted-server.ts";
import { clients, ollama, openAi } from "./testing/clients.ts";

const overLimit = () => Promise.reject(new LimitError("Too many requests.", 7));

describe.each(Object.entries(clients))("%s", (_, ask) => {
  test("gets the suggestion for its cursor", async () => {
    const server = await startScriptedServer();
    expect(await ask(server.url, "return ", "\n}")).toBe("a + b;");
    expect(server.asked).toMatchObject([{ prefix: "return ", suffix: "\n}", caller: localCaller }]);
  });

  test("reports a limit at once, and does not send the keystroke again", async () => {
    const complete = vi.fn(overLimit);
    const server = await startScriptedServer({ complete });
    await expect(ask(server.url, "return ", "")).rejects.toThrow("Too many requests.");
    expect(complete).toHaveBeenCalledTimes(1);
  });
});

test("OpenAI's client lists the model, and tells a limit by its type", async () => {
  const client = openAi((await startScriptedServer({ complete: overLimit })).url);
  expect((await client.models.list()).data).toMatchObject([{ id: "tandem", max_model_len: 8192 }]);
  const refusal = { status: 429, type: "rate_limit_error", code: "rate-limited" };
  await expect(client.completions.create({ model: "x", prompt: "a" })).rejects.toMatchObject(refusal);
});

test("Ollama's client lists, shows and loads the model, with no completion", async () => {
  const server = await startScriptedServer();
  const client = ollama(server.url);
  expect((await client.list()).models).toMatchObject([{ name: "tandem:latest" }]);
  expect((await client.show({ model: "any" })).template).toContain(".Suffix");
  expect(await client.version()).toEqual({ version: "0.9.0" });
  expect(await client.generate({ model: "any", prompt: "" })).toMatchObject({
    done: true,
    done_reason: "load",
  });
  expect(server.asked).toEqual([]);
});
