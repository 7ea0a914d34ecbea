import { expect, test } from "vitest";
import { retype } from "./generated.ts";

test("types by the character, indents on Enter, and keeps the typed lines out of the suffix", () => {
  const lines = ["start", "if (a) {", "  go(🙂);", "}", "end"];
  expect(retype(lines, 1, 7, 6).map(({ prefix, suffix }) => `${prefix}█${suffix}`)).toEqual(
    ["{", "{\n  ", "{\n  g", "{\n  go", "{\n  go(", "{\n  go(🙂"].map(
      (typed) => `start\nif (a) ${typed}█\n}\nend`,
    ),
  );
});
