import { expect, test } from "vitest";
import { typeThrough } from "./type-through.ts";

test.each([
  ["typing the suggestion", "run(us█)", "er.id"],
  ["no change", "run(█)", "user.id"],
  ["departing from it", "run(ux█)", undefined],
  ["reaching its end", "run(user.id█)", undefined],
  ["a backspace", "run█)", undefined],
  ["a changed suffix", "run(us█);", undefined],
])("%s", (_, editor, remainder) => {
  const [prefix = "", suffix = ""] = editor.split("█");
  expect(typeThrough({ prefix: "run(", suffix: ")", text: "user.id" }, { prefix, suffix })).toBe(remainder);
});
