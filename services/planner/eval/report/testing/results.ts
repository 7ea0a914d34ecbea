import type { Call } from "#proto/completion";
import type { ModelFacts } from "#proto/pool";
import { seededRandom } from "../../../bench/workload/random.ts";
import type { Arm, Attempt, CaseResult, Replay, Results } from "../../results.ts";

/** A letter an attempt: right, wrong or quiet, and in capitals where the large tier was called. */
export function attemptOf(letter: string): Attempt {
  const [right, wrong, large] = [/r/i.test(letter), /w/i.test(letter), /[A-Z]/.test(letter)];
  return {
    source: right || wrong ? (large ? "large" : "small") : "none",
    reason: "scripted",
    right,
    wrong,
    savedChars: right ? 20 : 0,
    editSimilarity: right ? 1 : wrong ? 0.5 : 0,
    largeCalls: Number(large),
    modelMs: large ? 900 : 300,
  };
}

/** Each arm has one letter, or two for two tries. */
export function caseOf(
  file: string,
  arms: Partial<Record<Arm, string>>,
  facts: Partial<CaseResult> = {},
): CaseResult {
  const trials = Object.entries(arms).map(([arm, [first = "", second]]) => [
    arm,
    { first: attemptOf(first), second: second ? attemptOf(second) : undefined },
  ]);
  const defaults = { id: file, kind: "line", crossFile: false, source: "shop", targetChars: 20 } as const;
  return { ...defaults, file, arms: Object.fromEntries(trials), ...facts };
}

const model = (name: string) => ({ name, device: "CPU", threads: 2, promptTokens: 512 }) as ModelFacts;

export function resultsOf(parts: Partial<Results> = {}, setup: Partial<Results["setup"]> = {}): Results {
  return {
    setup: {
      tandem: "1.2.3",
      date: "2030-01-02",
      machine: "A made-up machine",
      small: model("little"),
      large: model("big"),
      dial: 0.48,
      seed: 1,
      fittedOn: { cases: 2000, repositories: ["elsewhere"] },
      repositories: ["shop"],
      minutes: 61.4,
      ...setup,
    },
    cases: [],
    publicSets: [],
    accuracyAblations: [],
    speedAblations: [],
    replays: [],
    sweep: [],
    skipped: [],
    ...parts,
  };
}

export const callOf = (decodePasses: number, decodeMs: number) => ({ decodePasses, decodeMs }) as Call;

/** Made-up results with every part filled. The small model gets the easiest quarter, and the large one a third. */
export function fullResults(): Results {
  const random = seededRandom(1, "results");
  const drawn = Array.from({ length: 640 }, (_, index) => {
    const hardness = random(100);
    const [small, large] = [hardness < 25 ? "r" : "w", hardness < 33 ? "R" : "W"];
    const [felt, doubt] = [hardness + random(50) - 25, hardness + random(80) - 40];
    const gain = (dial: number) => (Math.abs(felt - 35) < dial * 55 ? large : felt < 35 ? small : "q");
    const confidence = (dial: number) => (doubt > 100 - dial * 100 ? large : small);
    const retried = (first: string) => (/r/i.test(first) ? first : first + (hardness < 45 ? "R" : "W"));
    const arms = {
      small,
      large: retried(large),
      confidence: confidence(0.48),
      gain: gain(0.48),
      full: retried(gain(0.48)),
    };
    const result = caseOf(`f${index >> 4}.py`, arms, {
      id: `c${index}`,
      source: index < 320 ? "shop" : "store",
      kind: index % 7 ? "line" : "statement",
      crossFile: index % 5 === 0,
    });
    return { result, hardness, gain, confidence };
  });
  const some = drawn.slice(0, 100);
  const switched = (name: "healing" | "retrieval", without: number) => ({
    name,
    arm: "large" as const,
    cases: some.map(({ result, hardness }) => ({
      ...result,
      on: attemptOf(hardness < 33 ? "R" : "W"),
      off: attemptOf(hardness < without ? "R" : "W"),
    })),
  });
  const replay = (arm: Arm, percent: number): Replay => ({
    arm,
    keystrokes: some.map(({ result, hardness }, index) => {
      const [largeCalls, cold] = [Number(hardness < percent), index % 16 === 0];
      const ms = (cold ? 2000 : 200) * (1 + largeCalls) + hardness;
      return { file: result.file, cold, ms, source: "small", largeCalls, modelCalls: 1 };
    }),
    warmUps: arm === "full" ? 6 : 0,
    chars: 900,
    savedChars: 300 + percent,
  });
  const withProgram = ({ result, hardness }: (typeof some)[number]): CaseResult => ({
    ...result,
    arms: { large: { first: { ...attemptOf(hardness < 33 ? "R" : "W"), passed: hardness < 50 } } },
  });
  const pairs = some.map(({ result, hardness }) => ({
    file: result.file,
    on: callOf(4 + (hardness % 7), 480 + hardness),
    off: callOf(10, 500),
    sameText: hardness > 1,
  }));
  const sweep = (["gain", "confidence"] as const).flatMap((arm) =>
    [0.1, 0.3, 0.7, 0.9].map((dial) => ({
      arm,
      dial,
      cases: drawn.map((each) => ({ id: each.result.id, first: attemptOf(each[arm](dial)) })),
    })),
  );
  return resultsOf(
    {
      cases: drawn.map(({ result }) => result),
      publicSets: [{ name: "puzzles", cases: some.map(withProgram) }],
      accuracyAblations: [switched("healing", 10), switched("retrieval", 25)],
      speedAblations: [{ name: "handoff", pairs }],
      replays: [replay("large", 100), replay("full", 40)],
      sweep,
      skipped: [{ part: "layout", reason: "the models have no FIM markers" }],
    },
    { repositories: ["shop", "store"] },
  );
}
