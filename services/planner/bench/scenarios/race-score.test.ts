import { expect, test } from "vitest";
import { lap, sample } from "../testing/samples.ts";
import { scoreRace } from "./race-score.ts";

test("parts cold from warm and generated from recorded, and keeps openings out of the totals", () => {
  const tandem = lap(
    { wallMs: 1000, cachedTokens: 0 },
    { wallMs: 100, engineMs: 99, cachedTokens: 200 },
    { wallMs: 200, engineMs: 198, cachedTokens: 160, origin: "recorded" },
    { wallMs: 300, engineMs: 296, cachedTokens: 180 },
  );
  tandem.openings.push(sample({ keystroke: "b.ts#0", cold: true, wallMs: 2000 }));
  expect(scoreRace({ tandem, noDrafts: tandem, llama: tandem }, 9).laps.tandem).toMatchObject({
    all: {
      cold: { wholeMs: { count: 2, mean: 1500 } },
      warm: { wholeMs: { count: 3, mean: 200 }, firstTokenMs: { mean: 140 } },
    },
    generated: { warm: { wholeMs: { count: 2 } } },
    recorded: { warm: { wholeMs: { count: 1 } } },
    requests: 4,
    outputTokens: 36,
    totalWaitMs: 1600,
    cachedShare: 0.9,
    outsideEngineP50Ms: 2,
  });
});

test("names a shorter context and an answer of another length as faults", () => {
  const even = lap({}, {}, {});
  const tandem = lap({ promptTokens: 197 }, { promptTokens: 150 }, { outputTokens: 4 });
  expect(scoreRace({ tandem: even, noDrafts: even, llama: even }, 9).faults).toEqual([]);
  expect(scoreRace({ tandem, noDrafts: even, llama: even }, 9).faults).toEqual([
    "Tandem's prompt was the shorter in 1 requests",
    "1 answers of tandem were not 9 tokens long",
  ]);
});

test("compares drafted and stepped answers at the same keystrokes only", () => {
  const tandem = lap({ text: "a" }, { text: "b" }, { text: "c" });
  const noDrafts = lap({ text: "a" }, { text: "x", keystroke: "a.ts#2" });
  expect(scoreRace({ tandem, noDrafts, llama: tandem }).drafts).toEqual({ compared: 2, different: 1 });
});
