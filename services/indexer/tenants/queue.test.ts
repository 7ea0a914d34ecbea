import { expect, it } from "vitest";
import { jobFor } from "../testing/sources.ts";
import { createQueue } from "./queue.ts";

async function orderOf(lanes: number, jobs: string[]): Promise<string[]> {
  const order: string[] = [];
  const queue = createQueue(async ({ source }) => {
    order.push(source);
    return { kind: "ready" };
  }, lanes);
  const outcomes = jobs.map((job) =>
    queue.add(jobFor("", { tenant: job.charAt(0), source: job.slice(0, 2), isUrgent: job.endsWith("!") })),
  );
  expect(await Promise.all(outcomes)).toEqual(jobs.map(() => ({ kind: "ready" })));
  return order;
}

it.each([
  ["takes tenants in turn", 1, "a1 a2 a3 b1 b2 c1", "a1 b1 c1 a2 b2 a3"],
  ["gives a tenant one lane", 2, "a1 a2 a3 b1", "a1 b1 a2 a3"],
  ["makes a burst one more run", 2, "a1 a1 a1 a1", "a1 a1"],
  ["puts urgent jobs first", 1, "a1 a2 a3! a3", "a1 a3 a2"],
])("%s", async (_name, lanes, jobs, order) => {
  expect(await orderOf(lanes, jobs.split(" "))).toEqual(order.split(" "));
});
