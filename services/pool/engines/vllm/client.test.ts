import { once } from "node:events";
import { createServer } from "node:http";
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { VllmClient } from "./client.ts";
import { findModel } from "./served-model.ts";

const { signal } = new AbortController();

async function clientOf(reply, timeoutMs = 60_000) {
  const server = createServer((_, response) => reply(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return new VllmClient({ url: `http://127.0.0.1:${server.address().port}`, key: "hush", timeoutMs });
}

async function read(client) {
  const events = [];
  for await (const { n } of client.events("/s", {}, z.object({ n: z.string().max(1) }), signal))
    events.push(n);
  return events;
}

test("events are read whole, wherever the network cuts them", async () => {
  const client = await clientOf(async (response) => {
    for (const byte of Buffer.from(': ping\n\ndata: {"n":"é"}\r\n\r\ndata:{"n":"b"}\n\ndata: [DONE]\n\n'))
      await new Promise((written) => response.write(Buffer.of(byte), () => setImmediate(written)));
    response.end();
  });
  expect(await read(client)).toEqual(["é", "b"]);
});

test.each([
  [
    "an error in the stream",
    (r) => r.end('data: {"error":{"message":"hush","code":400}}\n\n'),
    "refused",
    /HTTP 400/,
  ],
  ["text that is not JSON", (r) => r.end("data: hush\n\n"), "failing", /not vLLM's/],
  ["JSON of another shape", (r) => r.end('data: {"n":"hush"}\n\n'), "failing", /not vLLM's/],
  ["a stream with no end", (r) => r.end('data: {"n":"a"}\n\n'), "failing", /cut short/],
  ["a redirect", (r) => r.writeHead(307, { location: "/hush" }).end(), "failing", /not followed/],
  ["a broken connection", (r) => r.destroy(), "failing", /Cannot reach/],
])("%s is a fault that holds nothing of the reply", async (_, reply, kind, message) => {
  const fault = await read(await clientOf(reply)).catch((error) => error);
  expect(fault).toMatchObject({ kind, message: expect.stringMatching(message) });
  expect(inspect(fault, { depth: 9 })).not.toContain("hush");
});

test("a stream that stalls times out", async () => {
  const client = await clientOf((response) => response.write('data: {"n":"a"}\n\n'), 100);
  await expect(read(client)).rejects.toThrow(/silent for 100 ms/);
});

test("the base model is the default, an adapter has its root, and two base models need a choice", async () => {
  const data = [
    { id: "tuned", root: "/adapters/tuned", parent: "coder" },
    { id: "coder", root: "example/coder", max_model_len: 4096 },
    { id: "alias", root: "example/coder", max_model_len: 4096 },
  ];
  const client = await clientOf((response) => response.end(JSON.stringify({ data })));
  const base = { root: "example/coder", contextTokens: 4096 };
  expect(await findModel(client, undefined, signal)).toEqual({ name: "coder", ...base });
  expect(await findModel(client, "tuned", signal)).toEqual({ name: "tuned", ...base });
  data[2].root = "example/other";
  await expect(findModel(client, undefined, signal)).rejects.toThrow(/serves tuned, coder, alias. Choose/);
});
