import { expect, test } from "vitest";
import { numberedLines, openReplay } from "../testing/replay.ts";

const above = numberedLines(0, 100);
const written = "function taxOf(order) {\n  return order.net * rate;";
const edit = { path: "a.js", text: numberedLines(98, 100) + written };

/** The recent edits that a request is assembled with, after `text` has been typed in a.js. */
async function editsAfter({ writer = {}, text = written, ms = 300, editor = "total = ", reader = {} }) {
  const { type, assembled } = openReplay();
  for (let length = 1; length <= text.length; length++)
    await type(100, above + text.slice(0, length), writer);
  await type(ms, editor, { path: "b.js", trigger: "manual", ...reader });
  return assembled.at(-1).recentEdits;
}

test.each([
  ["in another file", {}, [edit]],
  ["far away in the same file", { editor: numberedLines(0, 5), reader: { path: "a.js" } }, [edit]],
  [
    "nearby",
    { editor: `${numberedLines(0, 95)}█${numberedLines(95, 100)}${written}`, reader: { path: "a.js" } },
    [],
  ],
  ["to another user", { reader: { caller: { tenant: "default", user: "other" } } }, []],
  ["to another tenant", { reader: { caller: { tenant: "other", user: "local" } } }, []],
  ["in another repository", { writer: { repository: "one" }, reader: { repository: "two" } }, []],
  ["from a secret file", { writer: { path: ".env" } }, []],
  ["from a file with no path", { writer: { path: undefined } }, []],
  ["an hour later", { ms: 3_600_000 }, []],
  ["when the cursor only stood there", { text: "f" }, []],
])("what is offered of an edit %s", async (_, setting, expected) => {
  expect(await editsAfter(setting)).toEqual(expected);
});

test("a secret in an edit is redacted", async () => {
  const [{ text }] = await editsAfter({ text: 'password = "a1b2c3d4e5";' });
  expect(text).toBe(`${numberedLines(98, 100)}password = "REDACTED";`);
});

test("a prefetch is not something the developer wrote", async () => {
  const { type, assembled } = openReplay();
  await type(0, "x = ");
  await type(5, "x = getName(id);");
  await type(300, "y = ", { path: "b.js" });
  expect(assembled.at(-1).recentEdits).toEqual([]);
});

test("only the latest few edits are kept, and only the end of a long one", async () => {
  const { type, assembled } = openReplay();
  for (let file = 0; file < 9; file++) {
    await type(300, "c", { path: `${file}.js` });
    await type(300, `${above}done();`, { path: `${file}.js` });
  }
  await type(300, "y = ");
  const text = `${numberedLines(89, 100)}done();`;
  expect(assembled.at(-1).recentEdits).toEqual([8, 7, 6, 5, 4, 3].map((n) => ({ path: `${n}.js`, text })));
});
