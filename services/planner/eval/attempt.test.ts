import { expect, test } from "vitest";
import { extentOf, judge, typeAgainst } from "./attempt.ts";

test.each([
  ["a wrong answer", "user.name;", "user.id;", "user.n", "ame;"],
  ["no answer", "user.name;", "", "u", "ser.name;"],
  ["a true start", "user.name;", "user.", "user.n", "ame;"],
  ["an emoji, which is typed whole", '"😀 hi"', '"😃', '"😀', ' hi"'],
])("after %s, the developer types through the first departure", (_, target, shown, typed, rest) => {
  expect(typeAgainst({ prefix: "x = ", suffix: "\n", target }, shown)).toEqual({
    prefix: `x = ${typed}`,
    suffix: "\n",
    target: rest,
  });
});

test.each([
  ["only its last character was missed", "f(a);", "f(a),"],
  ["the answer ran past it", "f(a)", "f(a).then(g)"],
])("there is no second try when %s", (_, target, shown) => {
  expect(typeAgainst({ prefix: "", suffix: "", target }, shown)).toBeUndefined();
});

test("a statement of several lines is asked for as a block, and judged by as many lines as it has", () => {
  const target = "f(\n  a,\n);";
  expect([extentOf(target), extentOf("f(a);\n")]).toEqual(["block", "one"]);
  expect(judge("f(\n\n  a,\n);\nreturn b;", target).right).toBe(true);
  expect(judge("f(\n  a,\n  b,\n);", target)).toMatchObject({ right: false, wrong: true });
  expect(judge("f(\n  a,", target)).toMatchObject({ right: false, wrong: false });
});
