import type { LoadStep } from "#proto/capacity";
import { limits } from "#proto/limits";
import { say } from "#services/cli/terminal/output";
import { figure } from "#services/planner/bench/report/table";
import { curveText, percent, stepLine } from "#services/planner/load/text";
import type { Part, Verdict } from "./part.ts";
import { withStage } from "./stage.ts";
import { score, type Typists, withTypists } from "./steady.ts";

/** Slow enough that ten times its capacity is well within what the other roles and the generator can carry. */
const passMs = 40;
/** Requests a second, from below the engine's capacity to above it. */
const ramp = [10, 15, 20, 30];
/** An editor's own, and one shorter than the wait in a full queue. */
const deadlinesMs = [limits.typingDeadlineMs, 1000];
const quickMs = 100;

async function sweep(typists: Typists, seconds: number, deadlineMs: number) {
  const hold = async (perSecond: number): Promise<LoadStep> => {
    await typists.warm(Math.min(perSecond, Math.max(...ramp)));
    // Answers that drain from the queue after the last arrival would flatter an overloaded step.
    const samples = await typists.type(perSecond, seconds + deadlineMs / 1000, { deadlineMs });
    const settled = samples.slice(Math.round((perSecond * deadlineMs) / 1000));
    const step = score(settled, seconds, deadlineMs);
    say(stepLine(step));
    return step;
  };
  const curve: LoadStep[] = [];
  for (const perSecond of ramp) curve.push(await hold(perSecond));
  const peak = Math.max(...curve.map(({ usefulPerSecond }) => usefulPerSecond));
  const flood = await hold(10 * peak);

  const kept = flood.usefulPerSecond / peak;
  const { shed, late } = flood.fates;
  const shedShare = shed / Math.max(1, shed + late);
  const targets: Verdict[] = [
    {
      target: `with a deadline of ${deadlineMs} ms, ten times the capacity keeps 80% of the peak useful rate`,
      found: `${percent(kept)}: ${figure(flood.usefulPerSecond, 1)} of ${figure(peak, 1)} a second`,
      met: kept >= 0.8,
    },
    {
      target: `it sheds quickly: 90% of the excess is refused and not late, 95% of that within ${quickMs} ms`,
      found: `${percent(shedShare)} refused, in ${figure(flood.shedMs?.p50 ?? Number.NaN, 1)} ms at the median and ${figure(flood.shedMs?.p95 ?? Number.NaN, 1)} ms at the 95th percentile`,
      met: shedShare >= 0.9 && (flood.shedMs?.p95 ?? Number.NaN) <= quickMs,
    },
  ];
  const reach = `At the lowest rate, ${percent(curve[0]?.workerShare ?? 0)} of requests reached a worker.`;
  return { paragraphs: [`Deadline ${deadlineMs} ms. ${reach}`, curveText([...curve, flood])], targets };
}

export const overload: Part = (options) => {
  const workers = [["--tier", "small", "--pass-ms", `${passMs}`]];
  return withStage(options, { routers: 1, workers, developers: 1000 }, (stage) =>
    withTypists(options, stage, async (typists) => {
      await typists.runUp(Math.max(...ramp));
      const sweeps = [];
      for (const deadlineMs of deadlinesMs) sweeps.push(await sweep(typists, options.seconds, deadlineMs));
      const setup = `TEST ENGINE at ${passMs} ms a pass: one worker. Useful means finished within the deadline.`;
      return {
        paragraphs: [setup, ...sweeps.flatMap(({ paragraphs }) => paragraphs)],
        targets: sweeps.flatMap(({ targets }) => targets),
      };
    }),
  );
};
