import { setImmediate as yieldToSignals } from "node:timers/promises";
import type { Caller } from "#proto/caller";
import type { CompletionReply } from "#proto/completion";
import { factsOf, toAttempt, typeAgainst } from "../attempt.ts";
import type { Case, Stretch } from "../case.ts";
import type { Attempt, CaseFacts, Trial } from "../results.ts";
import type { Run } from "../rig.ts";
import { countCases } from "../selection.ts";
import { betweenCasesMs, Player, rejectionMs, type Variant } from "./player.ts";
import { SharedPool } from "./shared-pool.ts";
import { Stage } from "./stage.ts";

export type Play<Name extends string> = {
  task: string;
  stretches: Stretch[];
  variants: Record<Name, Variant>;
  /** Each case gets its own snippets, as after an idle refresh, and not those pinned at the stretch's start. */
  freshSnippets?: boolean;
};

/** `reply` is the first try's. */
export type Played<Name extends string> = {
  facts: CaseFacts;
  case: Case;
  by: Record<Name, { trial: Trial; reply: CompletionReply }>;
};

async function tryAgain(
  player: Player,
  stretch: Stretch,
  caller: Caller,
  missed: Case,
  shown: string,
): Promise<Attempt> {
  const place = typeAgainst(missed, shown);
  if (!place) return toAttempt({ text: "", source: "none", reason: "typed-out", calls: [] }, missed.target);
  return toAttempt(await player.ask(stretch, caller, place, rejectionMs), place.target);
}

/** Takes each case through every variant before the next, so that they share its window and its KV cache. */
export async function* play<Name extends string>(
  run: Run,
  { task, stretches, variants, freshSnippets }: Play<Name>,
): AsyncGenerator<Played<Name>> {
  const stage = new Stage(run.rig);
  const caches = new Map<string | undefined, { small: SharedPool; large: SharedPool }>();
  const cast = (Object.entries(variants) as [Name, Variant][]).map(([name, variant]) => {
    const pools = caches.get(variant.cache) ?? {
      small: new SharedPool(run.tiers.small, run),
      large: new SharedPool(run.tiers.large, run),
    };
    caches.set(variant.cache, pools);
    return { name, variant, player: new Player(run, stage, pools, variant) };
  });
  const step = run.track(task, countCases(stretches));

  try {
    for (const stretch of stretches) {
      for (const pool of [...caches.values()].flatMap(Object.values<SharedPool>)) pool.beginStretch();
      let caller: Caller | undefined;
      for (const played of stretch.cases) {
        if (!caller || freshSnippets) caller = stage.enter(stretch);
        const by = {} as Played<Name>["by"];
        for (const { name, player } of cast) {
          const reply = await player.ask(stretch, caller, played, betweenCasesMs);
          by[name] = { reply, trial: { first: toAttempt(reply, played.target) } };
        }
        // A second try's prefix is longer and may move the window, so every first try comes before any.
        for (const { name, variant, player } of cast) {
          const { trial, reply } = by[name];
          if (variant.secondTry && !trial.first.right)
            trial.second = await tryAgain(player, stretch, caller, played, reply.text);
        }
        step();
        yield { facts: factsOf(stretch, played), case: played, by };
        await yieldToSignals();
      }
    }
  } finally {
    for (const { player } of cast) player.close();
  }
}
