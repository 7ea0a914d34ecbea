import type { CapacityProfile, LoadStep } from "#proto/capacity";

export type Bounds = Record<"startRate" | "leastRate" | "mostRate", number>;

/** `best` is the fastest step that met the target. The curve has the slowest first. */
export type Search = Pick<CapacityProfile, "curve" | "limitedBy"> & { best: LoadStep | undefined };

/** Each takes the square root of the ratio between a rate that met the target and one that did not: 2 becomes 1.09. */
const refinements = 3;

function findLimit(missed: LoadStep | undefined): Search["limitedBy"] {
  if (!missed) return "most-rate";
  if (missed.generatorBehind) return "generator";
  const { failed, late, shed, superseded } = missed.fates;
  return failed > late + shed + superseded ? "errors" : "workers";
}

/** Doubles or halves the rate until the target is met at one and missed at the next, then closes in between them. */
export async function searchCapacity(
  run: (perSecond: number) => Promise<LoadStep>,
  { startRate, leastRate, mostRate }: Bounds,
): Promise<Search> {
  const curve: LoadStep[] = [];
  const edge: Partial<Record<"met" | "missed", { rate: number; step: LoadStep }>> = {};
  let refined = 0;
  let rate = Math.min(Math.max(startRate, leastRate), mostRate);
  for (;;) {
    const step = await run(rate);
    curve.push(step);
    edge[step.met ? "met" : "missed"] = { rate, step };
    const { met, missed } = edge;
    if (met && missed) {
      if (refined++ === refinements) break;
      rate = Math.sqrt(met.rate * missed.rate);
    } else if (met ? rate >= mostRate : rate <= leastRate) break;
    else rate = met ? Math.min(2 * rate, mostRate) : Math.max(rate / 2, leastRate);
  }
  curve.sort((a, b) => a.offeredPerSecond - b.offeredPerSecond);
  return { curve, best: edge.met?.step, limitedBy: findLimit(edge.missed?.step) };
}
