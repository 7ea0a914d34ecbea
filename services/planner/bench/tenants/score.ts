import { limits } from "#proto/limits";
import type { Verdict } from "../report/report.ts";
import { atMost } from "../report/verdict.ts";
import { type Spread, spread, sum } from "../statistics.ts";
import type { Yield } from "./flood.ts";
import type { FloodName } from "./names.ts";
import type { Wait } from "./typist.ts";

/** One condition's measurements, from every round. The flooder runs `alone`, then `beside` the typist. */
export type Observed = { waits: Wait[]; alone: Yield[]; beside: Yield[] };

type Rates = { answers: number; refusals: number; tokens: number };

export type Score = {
  flood: FloodName | "none";
  /** The first request in each document is apart, since a few slow ones would hide the rest at the p95. */
  warmMs: Spread;
  coldMs: Spread;
  /** Served, within a keystroke's default deadline. */
  answeredShare: number;
  /** Of the warm p95, to that with no flood. */
  ratio: number;
  verdict: Verdict;
  flooderPerSecond: { alone: Rates; beside: Rates };
  waits: Wait[];
};

export const mostRatio = 2;

function rates(yields: Yield[]): Rates {
  const perSecond = (field: keyof Rates): number =>
    (1000 * sum(yields.map((each) => each[field]))) / sum(yields.map(({ ms }) => ms));
  return { answers: perSecond("answers"), refusals: perSecond("refusals"), tokens: perSecond("tokens") };
}

const times = (waits: Wait[], cold: boolean): Spread =>
  spread(waits.filter((wait) => wait.cold === cold).map(({ wallMs }) => wallMs));

export function score(flood: Score["flood"], { waits, alone, beside }: Observed, idle: Observed): Score {
  const share = (holds: (wait: Wait) => boolean): number => waits.filter(holds).length / waits.length;
  const warmMs = times(waits, false);
  const ratio = warmMs.p95 / times(idle.waits, false).p95;
  return {
    flood,
    warmMs,
    coldMs: times(waits, true),
    answeredShare: share(({ served, wallMs }) => served && wallMs <= limits.typingDeadlineMs),
    ratio,
    // A refusal is quick, and must not pass for speed.
    verdict: waits.every(({ served }) => served) ? atMost(ratio, mostRatio) : "short",
    flooderPerSecond: { alone: rates(alone), beside: rates(beside) },
    waits,
  };
}
