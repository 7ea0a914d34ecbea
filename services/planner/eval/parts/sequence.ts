import { digest } from "../digest.ts";
import type { Results } from "../results.ts";
import type { Run } from "../rig.ts";
import type { Options } from "../workload.ts";
import { type PartName, timedPartNames } from "./names.ts";
import type { Outcome, Part } from "./parts.ts";

export type Observed = Omit<Results, "setup">;

function merge(outcomes: Outcome[]): Observed {
  return {
    cases: outcomes.flatMap((outcome) => outcome.cases ?? []),
    publicSets: outcomes.flatMap((outcome) => outcome.publicSets ?? []),
    accuracyAblations: outcomes.flatMap((outcome) => outcome.accuracyAblations ?? []),
    speedAblations: outcomes.flatMap((outcome) => outcome.speedAblations ?? []),
    replays: outcomes.flatMap((outcome) => outcome.replays ?? []),
    sweep: outcomes.flatMap((outcome) => outcome.sweep ?? []),
    skipped: outcomes.flatMap((outcome) => outcome.skipped ?? []),
  };
}

const isTimed = (name: PartName): boolean => timedPartNames.some((timed) => timed === name);

/**
 * Plays the chosen parts in order, and yields all that is known after each, or once if there is none to play.
 * A part that is timed or not chosen is taken from an earlier run, if that had the same inputs.
 */
export async function* playParts(
  run: Run,
  parts: Part[],
  options: Pick<Options, "parts" | "redo" | "seed">,
  say: (line: string) => void,
): AsyncGenerator<Observed> {
  const { journal, routing, tiers, signal } = run;
  const shared = { routing, seed: options.seed, models: [tiers.small.identity, tiers.large.identity] };
  const entries = parts.map((part) => {
    const { name, inputs, obstacle } = part;
    const key = digest({ name, inputs, ...shared });
    const kept = obstacle ? undefined : journal.get<Outcome>(key);
    const chosen = options.parts.includes(name) && !(kept && isTimed(name));
    const due = !obstacle && (chosen || options.redo.includes(name));
    if (kept && !due) say(`${name}: kept from an earlier run`);
    const reason = obstacle ?? (due ? "the run had not finished it." : "it was left out by --only.");
    return { part, key, due, outcome: kept && !due ? kept : { skipped: [{ part: name, reason }] } };
  });

  const known = (): Observed => merge(entries.map(({ outcome }) => outcome));
  if (!entries.some(({ due }) => due)) yield known();
  for (const entry of entries.filter(({ due }) => due)) {
    entry.outcome = await entry.part.play();
    if (!signal.aborted) journal.put(entry.key, entry.outcome);
    yield known();
    signal.throwIfAborted();
  }
}
