import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "#proto/limits";
import { startSession } from "../testing/session.ts";
import { withoutCredentials } from "./remote.ts";

const uri = "file:///shop/main.py";

function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tandem-lsp-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test.each([
  ["file:///shop/a%20b/%E6%80%BB.py", "a b/总.py", "shop"],
  ["file:///shop/100%.py", "100%.py", "shop"],
  ["file:///shop/vendor/lib/a.py", "a.py", "lib"],
  ["file:///shopping/a.py", "/shopping/a.py", undefined],
  ["file:///c%3A/Work/src/a.py", "src/a.py", "Work"],
  ["vscode-remote://wsl%2Bdebian/shop/a.py", "a.py", "shop"],
  ["untitled:Untitled-1", undefined, undefined],
  ["file://", undefined, undefined],
])("%s is the path %s in %s", async (opened, path, repository) => {
  const workspaceFolders = [{ uri: "file:///shop/vendor/lib/" }, { uri: "file:///C:/Work" }];
  const { editor, server } = await startSession({ workspaceFolders });
  expect(await editor.askIn(opened, "a█")).toHaveLength(1);
  expect([server.requests[0]?.path, server.requests[0]?.repository]).toEqual([path, repository]);
});

test("paths follow the workspace's folders as they change", async () => {
  const { editor, server } = await startSession();
  await editor.askIn("file:///shop/src/a.py", "a█");
  const event = { added: [{ uri: "file:///shop/src" }], removed: [{ uri: "file:///shop" }] };
  await editor.rpc.sendNotification("workspace/didChangeWorkspaceFolders", { event });
  await editor.ask("file:///shop/src/a.py", { line: 0, character: 1 });
  expect(server.requests.map(({ path }) => path)).toEqual(["src/a.py", "a.py"]);
});

test("in a checkout, the path is from its root and the repository is its origin, less credentials", async () => {
  const folder = scratch();
  const git = (...args: string[]) => execFileSync("git", ["-C", folder, ...args], { stdio: "ignore" });
  git("init");
  git("remote", "add", "fork", "https://example.com/me/shop.git");
  git("remote", "add", "origin", "https://me:hunter2@example.com/acme/shop.git");
  mkdirSync(join(folder, "api"));
  const { editor, server } = await startSession({ rootUri: pathToFileURL(join(folder, "api")).href });
  await editor.askIn(pathToFileURL(join(folder, "api/new/a.py")).href, "a█");
  expect(server.requests[0]).toMatchObject({
    path: "api/new/a.py",
    repository: "https://example.com/acme/shop.git",
  });
});

test.each([
  ["git@example.com:acme/shop.git", "example.com:acme/shop.git"],
  ["https://me:p@ss/word@example.com/shop?token=abc", "https://example.com/shop"],
])("the remote %s is sent as %s", (remote, sent) => {
  expect(withoutCredentials(remote)).toBe(sent);
});

test("a secret file is never sent, as the document, as a snippet or through a link", async () => {
  const folder = scratch();
  writeFileSync(join(folder, ".env"), "");
  symlinkSync(join(folder, ".env"), join(folder, "settings.py"));
  const root = pathToFileURL(folder).href;
  const { editor, server } = await startSession({ rootUri: root });
  for (const secret of [`${root}/.env`, `${root}/settings.py`, `${root}/.ssh/config`, "untitled:.env"])
    expect(await editor.askIn(secret, "database_password=█")).toEqual([]);
  expect(server.requests).toEqual([]);
  editor.open(`${root}/db.py`, `database_token = "ghp_${"a1B2".repeat(9)}"`);
  await editor.askIn(`${root}/main.py`, "connect(database_password█");
  expect(server.requests[0]?.snippets).toEqual([{ path: "db.py", text: 'database_token = "REDACTED"' }]);
});

test("snippets come from the project's other open files, and hold still while the developer types", async () => {
  const { editor, server, wait } = await startSession();
  editor.open("file:///shop/tax.py", "def vat_rate(): ...");
  editor.open("file:///shop/post.py", "def postage(): ...");
  editor.open("file:///elsewhere/tax.py", "def vat_rate(): ...");
  editor.open("untitled:Untitled-1", "vat_rate");
  let cursor = editor.open(uri, "a = vat_rate()█");
  async function type(text: string, triggerKind = 2): Promise<string[] | undefined> {
    editor.insert(uri, cursor, text);
    const lines = text.split("\n");
    const column = (lines.length > 1 ? 0 : cursor.character) + (lines.at(-1)?.length ?? 0);
    cursor = { line: cursor.line + lines.length - 1, character: column };
    await editor.ask(uri, cursor, { triggerKind });
    return server.requests.at(-1)?.snippets?.map(({ path }) => path);
  }
  expect(await type("")).toEqual(["tax.py"]);
  expect(await type("\nb = posta")).toEqual(["tax.py"]);
  wait(5_000);
  expect(await type("g")).toEqual(["post.py", "tax.py"]);
  expect(await type("e\nc = vat_rate")).toEqual(["post.py", "tax.py"]);
  expect(await type("", 1)).toEqual(["tax.py", "post.py"]);
  expect(await type(`${"\n".repeat(40)}postage`)).toEqual(["post.py"]);
  editor.insert("file:///shop/post.py", { line: 0, character: 0 }, "async ");
  await type("");
  expect(server.requests.at(-1)?.snippets?.[0]?.text).toBe("async def postage(): ...");
  await editor.rpc.sendNotification("textDocument/didClose", {
    textDocument: { uri: "file:///shop/post.py" },
  });
  expect(await type("")).toEqual(["tax.py"]);
});

test("a huge file is sent as whole lines, from a start that typing does not move", async () => {
  const { editor, server } = await startSession();
  const lines = Array.from({ length: 400_000 }, (_, index) => `value_${index} = ${index}\r\n`).join("");
  const cursor = editor.open(uri, `${lines}█\r\n${lines}`);
  await editor.ask(uri, cursor);
  editor.insert(uri, cursor, "val");
  await editor.ask(uri, { ...cursor, character: 3 });
  const [first, second] = server.requests;
  expect(first?.prefix).toMatch(/^value_\d+ = .*value_399999 = 399999\r\n$/s);
  expect(first?.prefix.length).toBeLessThanOrEqual(limits.prefixChars);
  expect(second).toMatchObject({ prefix: `${first?.prefix}val`, suffix: first?.suffix });
});

test("a minified line is cut between characters", async () => {
  const { editor, server } = await startSession();
  const line = `x${"𐐀".repeat(250_000)}`;
  await editor.askIn(uri, `${line}█${line}`);
  const { prefix = "", suffix = "" } = server.requests[0] ?? {};
  expect([prefix.isWellFormed(), suffix.isWellFormed()]).toEqual([true, true]);
  expect([prefix.length, suffix.length]).toEqual([20_768, limits.suffixChars - 1]);
});
