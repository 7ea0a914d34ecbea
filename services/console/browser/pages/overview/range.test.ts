import { expect, test } from "vitest";
import { daysOf, findRangeProblem, lastDays } from "./range.ts";

test("the last days end today in UTC, and run over a leap day", () => {
  const range = lastDays(3, Date.parse("2028-02-29T20:00:00-08:00"));
  expect(daysOf(range)).toEqual(["2028-02-28", "2028-02-29", "2028-03-01"]);
});

test.for([
  ["2028-01-01", "2028-01-01", undefined],
  ["2028-01-01", "2028-12-31", undefined],
  ["2028-01-01", "2029-01-01", "Choose at most 366 days."],
  ["2028-01-02", "2028-01-01", "The first day is after the last."],
  ["", "2028-01-01", "Choose both days."],
])("from %s to %s: %s", ([from = "", to = "", problem]) => {
  expect(findRangeProblem({ from, to })).toBe(problem);
});
