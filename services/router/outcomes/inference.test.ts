import { describe, expect, test, vi } from "vitest";
import { numberedLines, openReplay } from "../testing/replay.ts";
import { silenceMs } from "./suggestion.ts";

const accepted = { "inferred.accepted": 1 };
const rejected = { "inferred.rejected": 1 };
const above = numberedLines(0, 19);
const lastLines = (text, count) => text.split("\n").slice(-count).join("\n");

const editors = [
  ["whole files", {}, (text) => text],
  ["no path", { path: undefined }, (text) => text],
  ["CRLF", {}, (text) => text.replaceAll("\n", "\r\n")],
  ["a sliding window", {}, (text) => text.replace(/^[^█]*/, (prefix) => lastLines(prefix, 20))],
];

/** `x = getName(id);` is suggested at `x = `. Each step is `MS TEXT`; then come the outcomes and the last reason. */
const replays = [
  ["a repeat", "300 x = ", {}, "retry"],
  ["typing along", "300 x = g|100 x = ge|100 x = get", {}, "following"],
  ["taking it whole", "300 x = getName(id);", accepted, "confident"],
  ["taking it and going on", "300 x = getName(id);\nlet y", accepted, "confident"],
  ["typing it out", "300 x = getName(id)|90 x = getName(id);", accepted, "confident"],
  ["other spacing", "300 x = getName( id );", accepted, "confident"],
  ["typing against it", "300 x = s", rejected, "rejected"],
  ["a first letter in common", "300 x = g|100 x = gr", rejected, "rejected"],
  ["a word of it", "300 x = getName(|100 x = getName(k", { "inferred.partial": 1 }, "rejected"],
  ["typing against it too fast to have seen it", "100 x = s", {}, "confident"],
  ["seeing it while typing along", "100 x = g|100 x = ge|100 x = gex", rejected, "rejected"],
  ["a backspace", "300 x =", { unknown: 1 }, "confident"],
  ["a backspace within it", "300 x = getN|100 x = get|300 x = getName(id);", accepted, "confident"],
  ["a whole other statement", "300 x = 1;\n", rejected, "confident"],
  ["an auto-closed bracket", "300 x = getName(█)|100 x = getName(i█)", {}, "following"],
  ["typing over it", "300 x = getName(█)|90 x = getName(id█)|90 x = getName(id);", accepted, "confident"],
  ["departing within it", "300 x = getName(█)|90 x = getName(k█)", { "inferred.partial": 1 }, "rejected"],
  ["silence", `${silenceMs} x = s`, { unknown: 1 }, "confident"],
  ["a prefetch", "5 x = getName(id);", {}, "confident"],
  ["a prefetch, then typing along", "5 x = getName(id);|300 x = g", {}, "following"],
  ["a prefetch, then typing against", "5 x = getName(id);|300 x = s", rejected, "rejected"],
  [
    "a prefetch after each remainder",
    "5 x = getName(id);|300 x = g|5 x = getName(id);|300 x = gr",
    rejected,
    "rejected",
  ],
  [
    "a prefetch, an acceptance and the next prefetch",
    "5 x = getName(id);|900 x = getName(id);\nnext(line);",
    accepted,
    "confident",
  ],
];

describe.each(editors)("with %s", (_, defaults, send) => {
  test.each(replays)("%s", async (_, steps, outcomes, reason) => {
    const says = ({ prefix }) => (prefix.endsWith(";") ? "\nnext(line);" : "getName(id);");
    const replay = openReplay({ defaults, says });
    let reply = await replay.type(0, send(`${above}x = `));
    for (const [, ms, text] of steps.split("|").map((step) => /^(\d+) (.*)$/s.exec(step)))
      reply = await replay.type(Number(ms), send(above + text));
    expect(await replay.outcomes()).toEqual(outcomes);
    expect(reply.reason).toBe(reason);
    expect(replay.large.asked).toHaveLength(reason === "rejected" ? 1 : 0);
  });
});

test.each([
  ["it was too short to be shown", { says: "1;" }, {}, {}],
  ["an evaluation asked for it", {}, { overrides: { tier: "small" } }, {}],
  ["behaviour is off", { routing: { behaviour: false } }, {}, rejected],
])("typing against a suggestion does not escalate when %s", async (_, setting, fields, counted) => {
  const { type, outcomes } = openReplay(setting);
  await type(0, "x = ", fields);
  expect((await type(300, "x = s")).reason).not.toBe("rejected");
  expect(await outcomes()).toEqual(counted);
});

test("typing after an empty answer is no rejection", async () => {
  const { type, outcomes, small, large } = openReplay({ says: "" });
  large.says = "";
  expect((await type(0, "x = ")).text).toBe("");
  small.says = "um(a, b);";
  expect((await type(300, "x = s")).reason).toBe("confident");
  expect(await outcomes()).toEqual({});
});

test("a changed suffix leaves the outcome unknown", async () => {
  const { type, outcomes } = openReplay();
  await type(0, "x = ");
  expect((await type(300, "x = s█\nother();")).reason).toBe("confident");
  expect(await outcomes()).toEqual({ unknown: 1 });
});

test("typing through a suggestion that is only the start of a line accepts it", async () => {
  const { type, outcomes, small } = openReplay({ says: "user.get" });
  await type(0, "x = ");
  small.says = "ame(id);";
  expect((await type(300, "x = user.getN")).reason).toBe("confident");
  expect(await outcomes()).toEqual(accepted);
});

test("an evaluation neither settles a suggestion nor gets its remainder", async () => {
  const { type, outcomes } = openReplay();
  await type(0, "x = ");
  for (const text of ["x = g", "x = s"])
    expect((await type(300, text, { overrides: { tier: "small" } })).source).toBe("small");
  expect(await outcomes()).toEqual({});
  expect((await type(300, "x = ge")).reason).toBe("following");
});

test("a closer that the editor wrote finishes a suggestion", async () => {
  const { type, outcomes } = openReplay({ says: "getName(id)" });
  await type(0, "x = ");
  await type(300, "x = getName(id█)");
  expect(await outcomes()).toEqual(accepted);
});

test("a suggestion that no request follows becomes unknown", async () => {
  const { type, outcomes, clock } = openReplay();
  await type(0, "x = ");
  await clock.advance(silenceMs - 1);
  expect(await outcomes()).toEqual({});
  await clock.advance(1);
  expect(await outcomes()).toEqual({ unknown: 1 });
});

test("a rejection escalates once in a statement, however many lines it has", async () => {
  const { type } = openReplay();
  const reasons = [];
  for (const text of [
    "x = ",
    "x = s",
    "x = se",
    "x = set(\n  q",
    "x = set(\n  q);\ny = ",
    "x = set(\n  q);\ny = z",
  ])
    reasons.push((await type(300, text)).reason);
  expect(reasons.map((reason) => reason === "rejected")).toEqual([false, true, false, false, false, true]);
});

test.each([
  ["passes to the next keystroke", "x = se", "rejected"],
  ["ends with a backspace", "x", "confident"],
])("the rejection of a superseded request %s", async (_, next, reason) => {
  const { type, large } = openReplay();
  await type(0, "x = ");
  large.waits = true;
  const superseded = type(300, "x = s");
  await vi.waitUntil(() => large.asked.length === 1);
  large.waits = false;
  expect((await type(50, next)).reason).toBe(reason);
  expect((await superseded).reason).toBe("superseded");
});

test("the large tier gets the refused answer and what was typed since, but not after a backspace", async () => {
  const { type, large } = openReplay({ says: "user.getName(id);" });
  await type(0, "x = ");
  await type(300, "x = account.");
  await type(300, "x = account", { trigger: "manual" });
  expect(large.asked.map(({ handoff }) => handoff)).toMatchObject([
    { lead: "x = ", text: "user.getName(id);\n", typed: "account." },
    undefined,
  ]);
});

test.each([
  ["at its place", `${above}x = `, "getName(id);", false],
  ["part of the way through it", `${above}x = get`, "Name(id);", false],
  ["before its place", `${above}x =`, " getName(id);", false],
  ["on another line", `${above}y = 1;\nx = `, "getName(id);", true],
])("whether a refused suggestion comes back %s", async (_, text, says, returns) => {
  const { type, small } = openReplay();
  await type(0, `${above}x = `);
  await type(300, `${above}x = s`);
  small.says = says;
  expect((await type(300, text)).text === says).toBe(returns);
});

test("a request that calls no model does not use up the statement's escalation", async () => {
  const { type } = openReplay({ says: "account." });
  expect((await type(0, "x = █name;")).text).toBe("account.");
  expect((await type(300, "x = u█name;")).reason).toBe("inside-word");
  expect((await type(100, "x = u.█name;")).reason).toBe("rejected");
});
