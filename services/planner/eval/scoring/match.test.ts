import { expect, test } from "vitest";
import { score } from "./match.ts";

test.each([
  ["the target", "user.id;", "user.id;", true, false, 8, 1],
  ["other indentation and blank lines", "f(\n\n\ta,  \n)\n", "f(\n  a,\n)", true, false, 9, 1],
  ["other spacing inside a line", "f(a,b)", "f(a, b)", false, true, 0, 6 / 7],
  ["a true start", "user.", "user.id;", false, false, 5, 5 / 8],
  ["a true start, indented otherwise", "f(\na", "f(\n    a,\n)", false, false, 8, 4 / 7],
  ["more than the target", "f(a).b", "f(a)", false, true, 0, 4 / 6],
  ["something else", "kitten", "sitting", false, true, 0, 4 / 7],
  ["nothing", "", "f()", false, false, 0, 0],
  ["white space, for a target of white space", " \n", " ", false, false, 0, 0],
])("showing %s", (_, shown, target, right, wrong, savedChars, similarity) => {
  expect(score(shown, target)).toEqual({
    right,
    wrong,
    savedChars,
    editSimilarity: expect.closeTo(similarity, 9),
  });
});
