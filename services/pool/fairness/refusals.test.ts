import { expect, test } from "vitest";
import { holderOf } from "./holder.ts";
import { RecentUse } from "./recent-use.ts";
import { Refusals } from "./refusals.ts";
import { Standings } from "./standings.ts";

const now = () => 0;
const holder = (tenant, user = "u") => holderOf({ tenant, user }, "d");

test("a developer's refusals come at once, until they are more than typing gives", () => {
  const refusals = new Refusals(now);
  const standings = new Standings(new RecentUse(now), 0);
  const delays = Array.from({ length: 60 }, () => refusals.delayMs(holder("t"), standings));
  expect([delays[19], delays[20], delays[29], delays[59]]).toEqual([0, 100, 1000, 2000]);
  expect(refusals.delayMs(holder("t", "colleague"), standings)).toBe(0);
});

test("a tenant's refusals are held back while a lighter tenant is about", () => {
  const use = new RecentUse(now);
  use.add("loud", 2000);
  use.add("quiet", 100);
  const delayAt = (tenant, nowMs) => new Refusals(now).delayMs(holder(tenant), new Standings(use, nowMs));
  expect([delayAt("loud", 0), delayAt("quiet", 0), delayAt("loud", 6000)]).toEqual([2000, 0, 0]);
});
