import { sum } from "../../bench/statistics.ts";
import type { Arm, Keystroke, Replay } from "../results.ts";
import { assumedNetworkMs } from "./arms.ts";
import { type Bootstrap, type Column, createBootstrap, type Estimate, unknown } from "./bootstrap.ts";

/** `meanChange` is relative to large-only on the same files. */
export type Latency = { meanMs: Estimate; p95Ms: Estimate; meanChange: Estimate };
export type Latencies = { requests: number; measured: Latency; withNetwork: Latency };

export type ReplayFigures = {
  arm: Arm;
  warm: Latencies;
  cold: Latencies;
  /** Includes the warm-ups, as do the two ratios. */
  largeCalls: number;
  warmUps: number;
  /** Over the calls that large-only made for requests. Its own warm-ups would flatter the others. */
  largeCallsRatio: Estimate;
  /** Over the requests that needed a model. */
  largeCallsShare: Estimate;
  /** Of the characters to type. A replay gives only its total, so there is no interval. */
  typingSaved: Estimate;
};

/** A replay and its baseline are resampled together, so that both always hold the same files. */
type Stroke = Keystroke & { isBaseline: boolean };

/** Counting the rest of a cold start as warm would slow large only the most, and so flatter the cascade. */
const isTimedAs = (stroke: Keystroke, cold: boolean): boolean => stroke.cold === cold && !stroke.catchingUp;

function latency(
  samples: Record<"own" | "paired", Bootstrap<Stroke>>,
  cold: boolean,
  networkMs: number,
): Latency {
  const wait = (isBaseline: boolean) => (stroke: Stroke) =>
    stroke.isBaseline === isBaseline && isTimedAs(stroke, cold)
      ? stroke.ms + networkMs * stroke.largeCalls
      : undefined;
  const [own, baseline] = [wait(false), wait(true)];
  const isOwn: Column<Stroke> = (stroke) => own(stroke) !== undefined;
  const isBaseline: Column<Stroke> = (stroke) => baseline(stroke) !== undefined;
  return {
    meanMs: samples.own.ratio(own, isOwn),
    p95Ms: samples.own.percentile(own, 95),
    meanChange: samples.paired.estimate(
      (total) => total(own) / total(isOwn) / (total(baseline) / total(isBaseline)) - 1,
    ),
  };
}

function measureReplay(replay: Replay, baseline: Keystroke[], seed: number): ReplayFigures {
  const { arm, keystrokes, warmUps, chars, savedChars } = replay;
  const strokes = keystrokes.map((stroke) => ({ ...stroke, isBaseline: false }));
  const [ownFiles, baselineFiles] = [keystrokes, baseline].map(
    (list) => new Set(list.map(({ file }) => file)),
  );
  const inBoth = [...strokes, ...baseline.map((stroke) => ({ ...stroke, isBaseline: true }))].filter(
    ({ file }) => ownFiles?.has(file) && baselineFiles?.has(file),
  );
  const samples = {
    own: createBootstrap(strokes, (stroke) => stroke.file, seed),
    paired: createBootstrap(inBoth, (stroke) => stroke.file, seed),
  };
  const latencies = (cold: boolean): Latencies => ({
    requests: keystrokes.filter((stroke) => isTimedAs(stroke, cold)).length,
    measured: latency(samples, cold, 0),
    withNetwork: latency(samples, cold, assumedNetworkMs),
  });
  // Warm-ups are not recorded by file, so each request bears an equal part of them.
  const made: Column<Stroke> = (stroke) =>
    !stroke.isBaseline && stroke.largeCalls + warmUps / keystrokes.length;
  return {
    arm,
    warm: latencies(false),
    cold: latencies(true),
    largeCalls: sum(keystrokes.map((stroke) => stroke.largeCalls)) + warmUps,
    warmUps,
    largeCallsRatio: samples.paired.ratio(made, (stroke) => stroke.isBaseline && stroke.largeCalls),
    largeCallsShare: samples.own.ratio(made, (stroke) => stroke.modelCalls > 0),
    typingSaved: { ...unknown, value: chars > 0 ? savedChars / chars : null },
  };
}

export function measureReplays(replays: Replay[], seed: number): ReplayFigures[] {
  const baseline = replays.find(({ arm }) => arm === "large")?.keystrokes ?? [];
  return replays
    .filter(({ keystrokes }) => keystrokes.length > 0)
    .map((replay) => measureReplay(replay, replay.arm === "large" ? [] : baseline, seed));
}
