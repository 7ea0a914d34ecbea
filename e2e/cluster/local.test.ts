import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { natsProgram } from "../../scripts/programs/nats.js";
import { postgresProgram } from "../../scripts/programs/postgres.js";
import { launch, runTandem } from "../testing/command.ts";
import { checkout } from "../testing/folders.ts";
import { adminKey, clientOf, operatorOf } from "../testing/keyed-server.ts";
import { closedPort } from "../testing/ports.ts";
import { requireProgram } from "../testing/programs.ts";
import { awaitServer } from "../testing/server.ts";

const program = [process.execPath, join(checkout, "scripts/cluster.js")];
const env = { TANDEM_THREADS: "1", TANDEM_PROMPT_TOKENS: "256", TANDEM_ADMIN_KEY: adminKey };

const requests = [
  { path: "area.py", prefix: "def area(width, height):\n    retu" },
  { path: "area.py", prefix: "def area(width, height):\n    return w" },
  {
    path: "sum.js",
    prefix: "function sum(values) {\n  let total = 0;\n  for (const value of values) {\n    tot",
  },
  {
    path: "user.py",
    prefix: "class User:\n    def __init__(self, name, email):\n        self.name = name\n        self.em",
  },
  { path: "files.py", prefix: "import os\n\ndef list_files(folder):\n    return " },
  { path: "mean.py", prefix: "def mean(values):\n    return ", trigger: "manual", lines: "one" },
  { path: ".env", prefix: "PASSWORD=" },
];

/** Each request goes to the next of `urls`. */
async function decide(key, urls) {
  const decisions = [];
  for (const [index, request] of requests.entries()) {
    const { text, source, reason, calls } = await clientOf(urls[index % urls.length], key).complete(request);
    decisions.push({ text, source, reason, tiers: calls.map(({ tier }) => tier) });
  }
  return decisions;
}

async function decideInOneProcess() {
  const server = await awaitServer(launch(["serve", "--preset", "tiny", "--port", "0"], { env }));
  onTestFinished(async () => void (await server.stop()));
  await expect.poll(() => server.output.stderr, { timeout: 600_000 }).toContain("as the large tier");
  const { key } = await operatorOf(server.url).issue("default", { user: "local" });
  return decide(key, [server.url]).finally(() => server.stop());
}

test("npm run cluster, with two routers and two real workers a tier, decides as one process does", {
  timeout: 900_000,
}, async (context) => {
  for (const needed of [natsProgram, postgresProgram]) await requireProgram(context, needed);
  const expected = await decideInOneProcess();
  expect(expected.map(({ source }) => source)).toEqual(
    expect.arrayContaining(["small", "large", "remainder", "none"]),
  );

  const folder = mkdtempSync(join(tmpdir(), "tandem-cluster-"));
  chmodSync(folder, 0o711);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const twos = ["--routers", "2", "--small-workers", "2", "--large-workers", "2"];
  const running = launch(["--port", "0", "--preset", "tiny", "--data-dir", folder, ...twos], {
    program,
    env,
  });
  onTestFinished(async () => {
    running.child.kill();
    await running.ended;
  });
  const cluster = await awaitServer(running);
  const { output } = cluster;
  await expect.poll(() => output.stderr, { timeout: 300_000 }).toMatch(/large-2 .*as the large tier/);

  const [, key] = /Editor key: (\S+)/.exec(output.stdout);
  const [, controlUrl] = /Console: +(\S+)\/console\//.exec(output.stdout);
  const [, secondRouter] = /router-2 +\| listening on (\S+)/.exec(output.stderr);
  expect(await decide(key, [cluster.url, secondRouter])).toEqual(expected);

  const operator = operatorOf(controlUrl);
  const throughConsole = await (await operator.issue("default", { user: "other" })).complete(requests[0]);
  expect(throughConsole.text).toBe(expected[0].text);
  expect((await clientOf(controlUrl, "wrong").send("GET", "/tandem/v1/status")).status).toBe(401);
  expect(await operator.json("GET", "/tandem/v1/admin/session")).toMatchObject({ routerUrl: cluster.url });
  expect(await operator.tenants("GET", "/default/usage")).toMatchObject({ requests: requests.length + 1 });

  expect((await cluster.stop("SIGINT")).status).toBe(0);
  for (const url of [cluster.url, secondRouter, controlUrl]) await expect(fetch(url)).rejects.toThrow();
});

test("a role's mistakes end it with the cause", async () => {
  const nats = ["--nats-url", `nats://127.0.0.1:${await closedPort()}`, "--port", "0"];
  const mistakes = [
    [["router", "--port", "0"], "TANDEM_NATS_URL"],
    [["pool", ...nats], "--tier"],
    [["pool", "--tier", "small", "--small", "/no/such.gguf", ...nats], "/no/such.gguf"],
    [["pool", "--tier", "small", "--small", "https://huggingface.co/owner/name", ...nats], "hf:owner/name"],
    [["control", ...nats], "TANDEM_DATABASE_URL"],
    [["router", "--host", "192.0.2.1", ...nats], "without keys"],
    [["routr"], "Did you mean router?"],
  ];
  for (const [args, cause] of mistakes) {
    const { status, stderr } = await runTandem(["run", ...args]);
    expect({ args, status, last: stderr.trim().split("\n").at(-1) }).toEqual({
      args,
      status: 1,
      last: expect.stringContaining(cause),
    });
  }
  expect(await runTandem(["--routers", "none"], { program })).toMatchObject({
    status: 1,
    stderr: 'error: --routers must be a whole number from 1 to 16, not "none".\n',
  });
});
