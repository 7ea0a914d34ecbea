import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { startGitServer } from "../testing/git-server.ts";
import { jobFor, startTestIndexer } from "../testing/sources.ts";
import { filesHolding, git, tree } from "../testing/trees.ts";

const failure = (cause: string) => ({ kind: "failed", problem: expect.stringContaining(cause) });
const commandsWith = (text: string): string[] =>
  execFileSync("ps", ["-Aww", "-o", "args"], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(text));

it("fetches one branch, follows no link or submodule, and only asks when nothing has moved", async () => {
  const server = await startGitServer();
  const first = server.push("r", { "a.py": "marker = 1\n" });
  const folder = join(server.root, "r");
  git(folder, "switch", "--create", "next");
  symlinkSync(join(tree({ "x.py": "marker = 0\n" }), "x.py"), join(folder, "link.py"));
  server.push("r/sub", { "s.py": "marker = 3\n" });
  const second = server.push("r", {
    "b.py": "marker = 2\n",
    ".gitmodules": `[submodule "sub"]\npath = sub\nurl = ${server.url("r/sub")}\n`,
  });
  git(folder, "switch", "main");
  const { index, status, found } = await startTestIndexer();

  await index(jobFor(server.url("r")));
  await index(jobFor(server.url("r"), { tenant: "two", branch: "next" }));
  expect([await found(), await found("two"), await found("default")]).toEqual([
    ["a.py"],
    ["a.py", "b.py"],
    [],
  ]);
  expect([...(await status({ tenant: "one" })), ...(await status({ tenant: "two" }))]).toMatchObject([
    { name: "shop", state: "ready", commit: first },
    { commit: second },
  ]);
  server.requests.length = 0;
  expect(await index(jobFor(server.url("r")))).toEqual({ kind: "ready" });
  expect(server.requests.map(({ method }) => method)).toEqual(["GET", "POST"]);
  expect(await index(jobFor(server.url("r"), { source: "b", branch: "mian" }))).toEqual(
    failure('no branch "mian"'),
  );
  expect(await index(jobFor(server.url("gone"), { source: "c" }))).toEqual(
    failure("no repository at this URL"),
  );
});

it("keeps credentials out of arguments, files and errors", async () => {
  const server = await startGitServer();
  server.push("r", { "a.py": "marker = 1\n" });
  const { index, dataDir } = await startTestIndexer();
  const password = randomBytes(12).toString("hex");
  const login = Buffer.from(`u:${password}`).toString("base64");
  const sightings: string[] = [];
  server.intercept = ({ headers }, response, pass) => {
    sightings.push(
      ...[password, login].flatMap((text) => [...commandsWith(text), ...filesHolding(dataDir, text)]),
    );
    if (headers.authorization === `Basic ${login}`) pass();
    else response.writeHead(403, { "content-type": "text/plain" }).end(`Refused ${headers.authorization}`);
  };
  expect(await index(jobFor(server.url("r"), { credentials: { user: "u", password } }))).toEqual({
    kind: "ready",
  });
  expect(await index(jobFor(server.url("r"), { credentials: { user: "v", password } }))).toEqual({
    kind: "failed",
    problem: "The git server wants credentials, or refused those it was given.",
  });
  expect(sightings).toEqual([]);
});

it("lends a tenant none of the server's git config, netrc or environment", async () => {
  const server = await startGitServer();
  server.intercept = (_request, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end();
  const home = tree({
    ".gitconfig": "[http]\nextraHeader = X-Lent: file\n",
    ".netrc": "default login a password b\n",
  });
  git(home, "init");
  git(home, "config", "http.extraHeader", "X-Lent: surroundings");
  vi.stubEnv("HOME", home).stubEnv("GIT_CONFIG_PARAMETERS", "'http.extraHeader=X-Lent: variable'");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { index } = await startTestIndexer({ dataDir: join(home, "data") });
  expect(await index(jobFor(server.url("r")))).toEqual(failure("wants credentials"));
  expect(server.requests.map(({ headers }) => [headers["x-lent"], headers.authorization])).toEqual([
    [undefined, undefined],
  ]);
});

it("connects to the address that was checked, checks at each run, and follows no redirect", async () => {
  const server = await startGitServer();
  server.push("r", { "a.py": "marker = 1\n" });
  const resolve = vi.fn(async () => ["127.0.0.1"]);
  const { index } = await startTestIndexer({ sources: { resolve } });
  const job = jobFor(server.url("r", "git.test"));
  expect([await index(job), resolve.mock.calls]).toEqual([{ kind: "ready" }, [["git.test"]]]);
  expect(server.requests[0]?.headers.host).toBe(`git.test:${server.port}`);

  server.requests.length = 0;
  expect(await index({ ...job, reach: { roots: [], hosts: [] } })).toEqual(failure("internal address"));
  server.intercept = ({ url }, response) => response.writeHead(302, { location: `/moved${url}` }).end();
  expect(await index(job)).toEqual(failure("redirect"));
  expect(server.requests).toHaveLength(1);
});

it("ends a fetch that is too large or never ends, and leaves no process or clone", async () => {
  const server = await startGitServer();
  server.push("r", { "a.bin": randomBytes(600_000) });
  const small = await startTestIndexer({ sources: { maxFetchBytes: 2 ** 19 } });
  expect(await small.index(jobFor(server.url("r")))).toEqual(failure("over 0.5 MB to fetch"));
  expect(readdirSync(join(small.dataDir, "indexes/one/git/first"))).toEqual(["source.json", "store.lock"]);

  server.intercept = () => {};
  const hasty = await startTestIndexer({ sources: { runMs: 2000 } });
  const stalled = await startTestIndexer({ sources: { stallSeconds: 1 } });
  expect(await Promise.all([hasty, stalled].map(({ index }) => index(jobFor(server.url("r")))))).toEqual([
    failure("ended after 2 s"),
    failure("stopped answering"),
  ]);
  await vi.waitFor(() => expect(commandsWith(server.url("r"))).toEqual([]), 30_000);
});
