import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { type Launch, runTandem } from "./testing/command.ts";
import { scratchFolder } from "./testing/folders.ts";
import { closedPort, occupyPort } from "./testing/ports.ts";
import { tinyModelPath } from "./testing/tiny.ts";

/** Runs a command that must fail with one message, and returns it. It has no stored model and no hub. */
async function messageOf(args: string, { cwd = scratchFolder(), env }: Launch = {}): Promise<string> {
  const offline = {
    TANDEM_HUB_URL: `http://127.0.0.1:${await closedPort()}`,
    TANDEM_MODELS_DIR: "models",
    TANDEM_PORT: "0",
  };
  const { status, stdout, stderr } = await runTandem(args.split(" "), { cwd, env: { ...offline, ...env } });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^(Using .*\n)?error: .+\n$/);
  return stderr;
}

test.each([
  ["srve", "Did you mean serve?"],
  ["serve --prot 1", "unknown option '--prot' (Did you mean --port?)"],
  ["serve --port http", '--port must be a whole number from 0 to 65535, not "http"'],
  ["serve --preset tinny", "Did you mean tiny?"],
  ["serve --large big.gguf", "big.gguf does not exist"],
  ["serve --large hf:nobody", "not of the form hf:OWNER/NAME"],
  ["serve --repo gone", "gone: there is no such folder"],
  ["serve --dial 50", "from 0 to 1"],
  ["serve --routing-table gone.json", "gone.json: there is no such file"],
  ["serve --host 0.0.0.0", "Refusing to listen on 0.0.0.0"],
  ["serve --config gone.yaml", "gone.yaml: there is no such file"],
  ["serve --small gone.gguf", "gone.gguf does not exist"],
  ["serve --small owner/name", "write hf:owner/name"],
  ["serve --preset tiny", "127.0.0.1"],
  ["complete a.py", "Expected FILE:LINE:COLUMN"],
  ["complete gone.py:1:1", "Cannot read gone.py: there is no such file"],
  ["models pul", "Did you mean pull?"],
  ["models remove nothing", "no stored model named nothing"],
])("tandem %s", async (args, cause) => {
  expect(await messageOf(args)).toContain(cause);
});

test("a misspelt key or variable is given its nearest name", async () => {
  const cwd = scratchFolder({ "tandem.yaml": "thread: 2\n" });
  expect(await messageOf("serve --config tandem.yaml", { cwd })).toContain('"thread". Did you mean threads?');
  expect(await messageOf("serve", { env: { TANDEM_THREAD: "2" } })).toContain("Did you mean TANDEM_THREADS?");
});

test("a busy port is found before anything is fetched", async () => {
  const { port, release } = await occupyPort();
  onTestFinished(async () => void (await release()));
  const cwd = scratchFolder();
  expect(await messageOf(`serve --preset tiny --port ${port}`, { cwd })).toContain(
    `Port ${port} on 127.0.0.1 is already in use`,
  );
  expect(readdirSync(cwd)).toEqual([]);
});

test("a truncated model and a file that is no model are named", async () => {
  const whole = readFileSync(await tinyModelPath());
  const cwd = scratchFolder({
    "cut.gguf": whole.subarray(0, 20_000_000),
    "page.gguf": "<html>Sign in</html>".repeat(10),
  });
  expect(await messageOf("serve --small cut.gguf", { cwd })).toMatch(/cut\.gguf.*truncated/);
  expect(await messageOf("serve --small page.gguf", { cwd })).toMatch(/page\.gguf.*not a GGUF/);
});

test("a prompt format that the model lacks is refused at start-up, naming the marker", async () => {
  const env = { TANDEM_SMALL: await tinyModelPath() };
  expect(await messageOf("serve --family qwen", { env })).toContain("<|fim_prefix|>");
});
