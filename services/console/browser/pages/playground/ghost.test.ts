import { EditorState, type TransactionSpec } from "@codemirror/state";
import { expect, test } from "vitest";
import { firstWord, ghostField, setGhost } from "./ghost.ts";

const typing = (insert: string): TransactionSpec => ({
  changes: { from: 5, insert },
  selection: { anchor: 5 + insert.length },
});

test.for<[string, TransactionSpec, string | undefined]>([
  ["typing its start", typing("ur"), "n a;"],
  ["typing all of it", typing("urn a;"), undefined],
  ["typing something else", typing("x"), undefined],
  ["a backspace", { changes: { from: 4, to: 5 }, selection: { anchor: 4 } }, undefined],
  ["a move", { selection: { anchor: 2 } }, undefined],
  ["a selection that ends at the cursor", { selection: { anchor: 2, head: 5 } }, undefined],
  ["a click where the cursor is", { selection: { anchor: 5 } }, "urn a;"],
  ["an edit elsewhere", { changes: { from: 0, insert: "u" } }, undefined],
])("what is left of a suggestion after %s", ([, change, left]) => {
  const empty = EditorState.create({ doc: "  ret\n}", selection: { anchor: 5 }, extensions: ghostField });
  const shown = empty.update({ effects: setGhost.of({ id: "1", text: "urn a;" }) }).state;
  expect(shown.update(change).state.field(ghostField)?.text).toBe(left);
});

test.for([
  ["urn a;", "urn"],
  [" größe = 1", " größe"],
  ['("x")', '("'],
  ["\n  ", "\n  "],
])("the first word of %j is %j", ([text = "", word]) => {
  expect(firstWord(text)).toBe(word);
});
