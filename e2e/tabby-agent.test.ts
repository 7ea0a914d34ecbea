import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "./testing/folders.ts";
import { useServer } from "./testing/shared-server.ts";
import { type Editor, openInTabbyAgent } from "./testing/tabby-agent.ts";

const server = useServer();

const source = readFileSync(join(checkout, "node_modules/commander/lib/error.js"), "utf8");

/** The file around the last place where it has `line`. */
function around(line: string, lineEnd = "\n"): { before: string; after: string } {
  const [before = "", after = ""] = [
    source.slice(0, source.lastIndexOf(line)),
    source.slice(source.lastIndexOf(line) + line.length),
  ].map((text) => text.replaceAll("\n", lineEnd));
  return { before, after };
}

/** Types a line until the rest of it is suggested, and returns what had to be typed. */
async function typeUntilSuggested(editor: Editor, line: string, lineEnd?: string): Promise<string> {
  const { before, after } = around(line, lineEnd);
  for (let length = 1; length < line.length; length++) {
    const typed = line.slice(0, length);
    if (typed + (await editor.suggest(before + typed, after)) === line) return typed;
  }
  return line;
}

test("the real agent completes a real file, follows the typing, and completes elsewhere", async () => {
  const editor = await openInTabbyAgent(server().url, "error.js", "javascript");
  const line = "this.name = this.constructor.name;";
  const typed = await typeUntilSuggested(editor, line);
  expect(typed.length).toBeLessThan(line.length / 2);

  const { before, after } = around(line);
  expect(await editor.suggest(`${before}this.name = this.con`, after)).toBe("structor.name;");

  const next = "exports.InvalidArgumentError = InvalidArgumentError;";
  expect((await typeUntilSuggested(editor, next)).length).toBeLessThan(next.length / 2);
  expect(editor.complaints).toEqual([]);
});

test("the real agent completes a file with CRLF line ends", async () => {
  const editor = await openInTabbyAgent(server().url, "error.js", "javascript");
  const line = "this.exitCode = exitCode;";
  expect((await typeUntilSuggested(editor, line, "\r\n")).length).toBeLessThan(line.length / 2);
});
