import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../e2e/testing/folders.ts";
import { factsOf } from "../testing/scripted-run.ts";
import { RunFolder } from "./folder.ts";
import { Journal } from "./journal.ts";

test("a journal survives a damaged line and a torn last one, and its latest entry wins", () => {
  const path = join(scratchFolder(), "journal.jsonl");
  const journal = new Journal(path);
  journal.put("a", { text: "é" });
  appendFileSync(path, "garbage\n");
  journal.put("b", { n: 1 });
  appendFileSync(path, '{"key":"c","value":{"te');
  new Journal(path).put("b", { n: 2 });

  const reopened = new Journal(path);
  expect(["a", "b", "c"].map((key) => reopened.get(key))).toEqual([{ text: "é" }, { n: 2 }, undefined]);
});

test.each(['{"journal":"tandem-eval","version":2}\n', "my notes"])(
  "the journal %j is refused and kept",
  (text) => {
    const path = join(scratchFolder({ "journal.jsonl": text }), "journal.jsonl");
    expect(() => new Journal(path)).toThrow("is not a journal that this version of Tandem reads");
    expect(readFileSync(path, "utf8")).toBe(text);
  },
);

const models = { small: factsOf("little"), large: factsOf("big") };

test("a folder keeps the speeds that it was begun with, and refuses other models or budgets", () => {
  const path = join(scratchFolder(), "new/run");
  const first = new RunFolder(path);
  first.pin(models);
  first.close();

  const second = new RunFolder(path);
  expect(second.pin({ ...models, large: factsOf("big", { prefillTokensPerSecond: 7 }) })).toEqual(models);
  expect(() => second.pin({ ...models, large: factsOf("huge") })).toThrow(/large tier was big .*not huge/);
  expect(() => second.pin({ ...models, small: factsOf("little", { promptTokens: 512 }) })).toThrow(
    /640.*512/,
  );
});

test.each([
  [{ "notes.txt": "" }, "holds files that are not an evaluation's"],
  [{ "run.json": "{" }, "is damaged, or from another version"],
  [{ "run.json": JSON.stringify({ version: 1, minutes: 0, pid: process.ppid }) }, "is using"],
])("a folder with %j is refused", (files, message) => {
  expect(() => new RunFolder(scratchFolder(files))).toThrow(message);
});
