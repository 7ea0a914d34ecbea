/** Round values from 0 up to the first that holds `max`, in at most four steps. */
export function ticksFor(max: number, leastStep: number): number[] {
  const rough = Math.max(max / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const steps = Math.max(1, Math.ceil(max / step - 1e-9));
  return Array.from({ length: steps + 1 }, (_, index) => Number((index * step).toPrecision(12)));
}
