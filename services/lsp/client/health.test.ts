import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Answer, startScriptedServer, suggesting } from "../testing/scripted-server.ts";
import { connectSession, startSession } from "../testing/session.ts";
import { readRetryAfter } from "./trouble.ts";

const uri = "file:///shop/a.py";
const refusal = (status: number, code: string, headers?: Record<string, string>): Answer => ({
  status,
  headers,
  body: { error: { code, message: "Its reason." } },
});

test.each<[string, Answer, RegExp]>([
  ["down", "drop", /cannot be reached at http:\/\/127/],
  ["loading", refusal(503, "not-ready"), /is loading its model/],
  ["asking for a key", refusal(401, "unauthorized"), /needs a key\. Set TANDEM_KEY/],
  ["suspending the tenant", refusal(403, "tenant-suspended"), /refused: Its reason/],
  ["limiting", refusal(429, "rate-limited"), /limiting requests: Its reason/],
  ["behind a failing proxy", { status: 502, body: "<html>" }, /failing: HTTP 502/],
  ["another program", { body: "<html>" }, /does not answer as Tandem does/],
  ["redirecting", { status: 307, headers: { location: "/elsewhere" }, body: "" }, /HTTP 307/],
])("a server that is %s gives one message, is left alone, and is used again", async (_, answer, message) => {
  const { editor, server, wait } = await startSession();
  server.answer = answer;
  for (let keystroke = 0; keystroke < 20; keystroke++) {
    expect(await editor.askIn(uri, "private_text█")).toEqual([]);
    wait(100);
  }
  expect(server.requests).toHaveLength(4);
  server.answer = suggesting("b");
  wait(5_000);
  expect(await editor.askIn(uri, "a█")).toHaveLength(1);
  expect(editor.shown).toEqual([expect.stringMatching(message)]);
  expect(editor.logged).toEqual(["Tandem is answering again."]);
});

test("a manual request skips the pause, but not Retry-After", async () => {
  const { editor, server, wait } = await startSession();
  const cursor = editor.open(uri, "a█");
  const invoke = () => editor.ask(uri, cursor, { triggerKind: 1 });
  server.answer = "drop";
  await invoke();
  server.answer = refusal(429, "rate-limited", { "retry-after": "30" });
  await invoke();
  server.answer = suggesting("b");
  wait(29_999);
  expect(await invoke()).toEqual([]);
  expect(server.requests).toHaveLength(2);
  wait(1);
  expect(await editor.ask(uri, cursor)).toHaveLength(1);
});

test("a trouble that comes and goes is told again only after ten minutes without it", async () => {
  const { editor, server, wait } = await startSession();
  const told: number[] = [];
  for (const goodMs of [0, 400_000, 400_000, 600_000]) {
    wait(goodMs);
    server.answer = refusal(429, "rate-limited", { "retry-after": "1" });
    await editor.askIn(uri, "a█");
    wait(1_000);
    server.answer = suggesting("b");
    await editor.askIn(uri, "a█");
    told.push(editor.shown.length);
  }
  expect(told).toEqual([1, 1, 1, 2]);
});

test("the refusal of one request does not hold up the next, and a warning is logged once", async () => {
  const { editor, server } = await startSession();
  server.answer = refusal(403, "forbidden");
  await editor.askIn("untitled:Untitled-1", "a█");
  server.answer = suggesting("b", { warnings: ["Not indexed."] });
  expect([...(await editor.askIn(uri, "a█")), ...(await editor.askIn(uri, "a█"))]).toHaveLength(2);
  expect([editor.shown, editor.logged]).toEqual([["Tandem refused: Its reason."], ["Not indexed."]]);
});

test("a server that never answers is given up on", async () => {
  const { editor, server } = await startSession({ initializationOptions: { deadlineMs: 1 } });
  server.answer = "hang";
  expect(await editor.askIn(uri, "a█")).toEqual([]);
  expect(editor.shown).toEqual([expect.stringContaining("did not answer in time")]);
});

test.each([
  ["2", 2_000],
  ["Thu, 01 Jan 1970 00:01:00 GMT", 60_000],
  ["999999999", 3_600_000],
  ["0", undefined],
  ["soon", undefined],
])("Retry-After: %s is %s ms", (header, waitMs) => {
  expect(readRetryAfter(header, 0)).toBe(waitMs);
});

test("a key file may appear, and change, while the editor runs", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tandem-lsp-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const keyFile = join(folder, "key");
  const { editor, server, wait } = await startSession(
    { initializationOptions: { keyFile } },
    { key: "unused" },
  );
  await editor.askIn(uri, "a█");
  expect(editor.shown).toEqual([`Tandem cannot read the key file ${keyFile} (ENOENT).`]);
  wait(1_000);
  for (const content of ["first\n", Buffer.from("\uFEFFsecond\r\n", "utf16le")]) {
    writeFileSync(keyFile, content);
    await editor.askIn(uri, "a█");
  }
  expect(server.authorizations).toEqual(["Bearer first", "Bearer second"]);
});

test("a key that cannot be a header is named, not shown or sent", async () => {
  const { editor, server } = await startSession({}, { key: "one\ntwo" });
  await editor.askIn(uri, "a█");
  expect([editor.shown, server.requests]).toEqual([
    ["The key must hold one Tandem key and nothing else."],
    [],
  ]);
});

test("the editor's options win over the command's", async () => {
  const other = await startScriptedServer();
  const initializationOptions = { url: `${other.url}/`, key: "mine", keyFile: null, unknown: 1 };
  const { editor } = await startSession({ initializationOptions }, { key: "theirs" });
  await editor.askIn(uri, "a█");
  expect(other.authorizations).toEqual(["Bearer mine"]);
});

test.each([
  [{ url: "localhost:8080" }, "url must be an http:// or https:// URL"],
  [{ url: "http://me:pw@127.0.0.1" }, "url must hold no user, password or query"],
  [{ key: 7 }, "key must be text"],
  [{ deadlineMs: 0 }, "deadlineMs must be a number from 1 to 60000"],
])("the options %j are refused", async (initializationOptions, message) => {
  const { editor } = await connectSession();
  await expect(editor.initialize({ initializationOptions })).rejects.toThrow(message);
});
