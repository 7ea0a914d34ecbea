import { expect, test } from "vitest";
import { openReplay } from "../testing/replay.ts";

test("replies that share a generation, a retry and a remainder are one suggestion", async () => {
  const { type, report, outcomes, small } = openReplay();
  const replies = await Promise.all([type(0, "x = "), type(0, "x = ")]);
  replies.push(await type(10, "x = "), await type(300, "x = get"));
  expect([small.asked.length, new Set(replies.map(({ id }) => id)).size]).toEqual([1, 4]);
  for (const reply of replies) expect(await report(reply, "accepted")).toBe(true);
  await type(300, "x = getName(id);");
  expect(await outcomes()).toEqual({ "explicit.accepted": 1 });
});

test("a report replaces an inference, and an earlier report", async () => {
  const { type, report, outcomes } = openReplay();
  const reply = await type(0, "x = ");
  await type(300, "x = s");
  await report(reply, "shown");
  expect(await outcomes()).toEqual({ "inferred.rejected": 1 });
  await report(reply, "partial");
  expect(await outcomes()).toEqual({ "explicit.partial": 1 });
  await report(reply, "accepted");
  expect(await outcomes()).toEqual({ "explicit.accepted": 1 });
});

test.each([
  ["rejected", 0, "x = ", "rejected"],
  ["rejected", 0, "x = g", "rejected"],
  ["rejected", 300, "other();\ny = ", "confident"],
  ["accepted", 300, "x = s", "confident"],
  ["partial", 300, "x = getName", "following"],
  ["shown", 300, "x = get", "following"],
])("after the report %s and %i ms, %j is answered as %s", async (outcome, ms, text, reason) => {
  const { type, report } = openReplay();
  await report(await type(0, "x = "), outcome);
  expect((await type(ms, text)).reason).toBe(reason);
});

test("no rejected suggestion returns, though both tiers repeat it", async () => {
  const { type, report, outcomes } = openReplay();
  await report(await type(0, "x = "), "rejected");
  const second = await type(0, "x = ");
  expect(second).toMatchObject({ source: "large", text: "fromLarge();" });
  await report(second, "rejected");
  expect((await type(0, "x = ")).text).toBe("");
  expect(await outcomes()).toEqual({ "explicit.rejected": 2 });
});

test("a short suggestion counts once a client says that it was shown", async () => {
  const { type, report, outcomes } = openReplay({ says: "1;" });
  await report(await type(0, "x = "), "shown");
  expect((await type(300, "x = s")).reason).toBe("rejected");
  expect(await outcomes()).toEqual({ "inferred.rejected": 1 });
});

test("a report on an empty reply is taken, and counts for nothing", async () => {
  const { type, report, outcomes } = openReplay();
  expect(await report(await type(0, "KEY=", { path: ".env" }), "rejected")).toBe(true);
  expect(await outcomes()).toEqual({});
});

test.each([[{ tenant: "default", user: "other" }], [{ tenant: "other", user: "local" }]])(
  "an id means nothing to %j",
  async (caller) => {
    const { type, report, outcomes } = openReplay();
    const reply = await type(0, "x = ");
    await type(0, "x = ", { caller });
    expect(await report(reply, "rejected", caller)).toBe(false);
    expect(await outcomes()).toEqual({});
    expect((await type(0, "x = ")).reason).toBe("retry");
  },
);

test("a caller's oldest ids are forgotten, and nobody else's", async () => {
  const { type, report } = openReplay();
  const caller = { tenant: "default", user: "busy" };
  const mine = await type(0, "x = ");
  const theirs = [];
  for (let i = 0; i <= 256; i++) theirs.push(await type(0, "x = ", { caller }));
  expect(await report(theirs[0], "shown", caller)).toBe(false);
  expect(await report(theirs[1], "shown", caller)).toBe(true);
  expect(await report(mine, "shown")).toBe(true);
});
