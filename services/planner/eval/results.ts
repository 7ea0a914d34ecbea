import type { Call, CompletionReply } from "#proto/completion";
import type { ModelFacts } from "#proto/pool";
import type { Case } from "./case.ts";

/** `gain` takes one try a case. `full` is `gain` with a second try, and so with rejections. */
export type Arm = "small" | "large" | "confidence" | "gain" | "full";

export type Attempt = Pick<CompletionReply, "source" | "reason"> & {
  /** An exact match. */
  right: boolean;
  /** Something was shown, and the target does not start with it. */
  wrong: boolean;
  /** Characters of the target that accepting it would have saved. */
  savedChars: number;
  editSimilarity: number;
  /** Set when the case's program was run. */
  passed?: boolean | undefined;
  largeCalls: number;
  /** Prefill and decode, as timed when each call was first made. */
  modelMs: number;
};

/** Cases of one `file` are not independent, so intervals resample files. */
export type CaseFacts = Pick<Case, "id" | "kind" | "crossFile"> & {
  source: string;
  file: string;
  targetChars: number;
};

/** `second` is the try after typing through the first character that the first try missed. */
export type Trial = { first: Attempt; second?: Attempt | undefined };

export type CaseResult = CaseFacts & { arms: Partial<Record<Arm, Trial>> };

/** A switch that changes answers: the same cases with it on and off. */
export type AccuracyAblation = {
  name: "healing" | "retrieval" | "second-search" | "layout" | "sure-start";
  arm: Arm;
  cases: (CaseFacts & { on: Attempt; off: Attempt })[];
};

/** A draft stage: the same calls, really made and none shared, with it on and off. */
export type SpeedAblation = {
  name: "lookup" | "handoff";
  pairs: { file: string; on: Call; off: Call; sameText: boolean }[];
};

/** One request of a typing replay, really made. It is cold if it is the first in its stretch. */
export type Keystroke = {
  file: string;
  cold: boolean;
  /** Every earlier request of its stretch ran out of time, so it finishes reading their prompt and is not warm. */
  catchingUp?: boolean | undefined;
  ms: number;
  source: CompletionReply["source"];
  largeCalls: number;
  modelCalls: number;
};

export type Replay = {
  arm: Arm;
  keystrokes: Keystroke[];
  /** Large calls made while the developer was idle. */
  warmUps: number;
  chars: number;
  savedChars: number;
};

/** All that a run observed. It holds no source text. A part that was not run is empty, and named in `skipped`. */
export type Results = {
  setup: {
    tandem: string;
    date: string;
    machine: string;
    small: ModelFacts;
    large: ModelFacts;
    dial: number;
    seed: number;
    /** Absent when the policy is unfitted. */
    fittedOn?: { cases: number; repositories: string[] } | undefined;
    /** The table was fitted on other files of the same repositories, so every case is held out. */
    split?: boolean | undefined;
    repositories: string[];
    minutes: number;
  };
  cases: CaseResult[];
  /** With `unknownRetriever`, the set's own snippets may have been searched for with the answer. */
  publicSets: { name: string; unknownRetriever?: boolean | undefined; cases: CaseResult[] }[];
  accuracyAblations: AccuracyAblation[];
  speedAblations: SpeedAblation[];
  replays: Replay[];
  /** First tries of `cases` at other settings of the dial, for the plot. */
  sweep: { arm: "gain" | "confidence"; dial: number; cases: { id: string; first: Attempt }[] }[];
  skipped: { part: string; reason: string }[];
};
