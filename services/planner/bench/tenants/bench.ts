import { availableParallelism, cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { Tier } from "#proto/completion";
import { TandemError } from "#proto/errors";
import type { ModelFacts } from "#proto/pool";
import type { Launch } from "../servers/program.ts";
import { drawGenerated } from "../workload/generated.ts";
import { type Random, seededRandom, shuffled } from "../workload/random.ts";
import { readSources, type SourceFile } from "../workload/sources.ts";
import { type Cursor, narrowWindow, slide } from "../workload/stretch.ts";
import { withFlood } from "./flood.ts";
import type { FloodName, TierSetup } from "./names.ts";
import { type Observed, type Score, score } from "./score.ts";
import { type KeyedServer, withKeyedServer } from "./server.ts";
import { type Stint, type, type Wait } from "./typist.ts";

export type TenantsWorkload = Record<"rounds" | "keystrokes" | "pauseMs" | "seed", number>;

export type TenantsOptions = TenantsWorkload & {
  tiers: readonly TierSetup[];
  floods: readonly FloodName[];
  sources: readonly string[];
  /** May download, so it is called only once the other inputs are known to be good. */
  prepareLaunch(tiers: TierSetup): Promise<(adminKey: string) => Launch>;
  progress(line: string): void;
  signal: AbortSignal;
};

type Run = { tiers: TierSetup; models: ModelFacts[]; typists: { tier: Tier; scores: Score[] }[] };

export type TenantsReport = {
  date: string;
  machine: { cpu: string; cores: number; loadAtStart: number };
  workload: TenantsWorkload;
  runs: Run[];
};

type Typing = { quiet: Cursor[][]; flood: Cursor[][] };

const flooder = { developers: 8, stretches: 16, keystrokes: 50 };
/** For the server to cancel what a flood left waiting. */
const drainMs = 1000;
const mostDraws = 1000;

function draw(sources: SourceFile[], count: number, keystrokes: number, random: Random): Cursor[][] {
  return Array.from({ length: count }, () => {
    for (let draws = 0; draws < mostDraws; draws++) {
      const stretch = drawGenerated(sources, keystrokes, random);
      if (stretch) return stretch.keystrokes.map((cursor) => slide(cursor, narrowWindow));
    }
    throw new TandemError(
      "invalid-setting",
      `--source has no place for ${keystrokes} keystrokes in a row. Give more text, or fewer --keystrokes.`,
    );
  });
}

/**
 * Each round types one stretch with no flood and under each flood, in a new order, so that drift falls on all
 * alike. Each condition has its own developer, who gets the same prompts and shares no cache.
 */
async function measure(
  server: KeyedServer,
  typing: Typing,
  { floods, pauseMs, seed, progress, signal }: TenantsOptions,
): Promise<Run["typists"]> {
  const tiers = Tier.options.slice(0, server.models.length);
  const quietKeys = await server.addTenant("quiet", 1 + floods.length);
  const keys = await server.addTenant("flooder", flooder.developers);
  const observe = (): Observed => ({ waits: [], alone: [], beside: [] });
  const conditions = (["none", ...floods] as const).map((name, i) => ({
    name,
    key: quietKeys[i] ?? "",
    observed: { small: observe(), large: observe() },
  }));
  const typeOnce = async (key: string, stint: Omit<Stint, "pauseMs" | "random">): Promise<Wait[]> => {
    const connection = server.connect(key);
    return type(connection, { ...stint, pauseMs, random: seededRandom(seed, stint.path) }).finally(
      connection.close,
    );
  };

  const opening = { path: "warm-up.js", keystrokes: typing.flood[0]?.slice(0, 3) ?? [] };
  for (const tier of tiers) await typeOnce(quietKeys[0] ?? "", { ...opening, tier });
  const order = seededRandom(seed, "order");
  for (const [round, keystrokes] of typing.quiet.entries()) {
    for (const { name, key, observed } of shuffled(conditions, order)) {
      progress(`round ${round + 1} of ${typing.quiet.length}, flood: ${name}`);
      const typeIn = async (tier: Tier): Promise<number> =>
        observed[tier].waits.push(
          ...(await typeOnce(key, { path: `${tier}-${round}.js`, keystrokes, tier })),
        );
      if (name === "none") for (const tier of tiers) await typeIn(tier);
      else {
        await withFlood(name, { server, keys, typing: typing.flood }, async ({ watch, nextAnswer }) => {
          // From one answer to another, since an answer may take longer than the stretch.
          const aloneMs = Math.max(1000, keystrokes.length * pauseMs);
          const alone = await watch(() => sleep(aloneMs, 0, { signal }).then(nextAnswer));
          for (const tier of tiers) {
            observed[tier].alone.push(alone);
            observed[tier].beside.push(await watch(() => typeIn(tier)));
          }
        });
      }
      await sleep(drainMs, undefined, { signal });
    }
  }
  const idle = conditions[0]?.observed;
  return tiers.map((tier) => ({
    tier,
    scores: conditions.map(({ name, observed }) => score(name, observed[tier], idle?.[tier] ?? observe())),
  }));
}

export async function runTenantsBench(options: TenantsOptions): Promise<TenantsReport> {
  const { rounds, keystrokes, pauseMs, seed } = options;
  const report: TenantsReport = {
    date: new Date().toISOString(),
    machine: {
      cpu: cpus()[0]?.model ?? "unknown",
      cores: availableParallelism(),
      loadAtStart: loadavg()[0] ?? 0,
    },
    workload: { rounds, keystrokes, pauseMs, seed },
    runs: [],
  };
  const sources = await readSources(options.sources);
  const typing = {
    quiet: draw(sources, rounds, keystrokes, seededRandom(seed, "quiet")),
    flood: draw(sources, flooder.stretches, flooder.keystrokes, seededRandom(seed, "flood")),
  };
  for (const tiers of options.tiers) {
    const floods = options.floods.filter((name) => tiers === "both" || name !== "large");
    if (floods.length === 0) continue;
    const progress = (line: string): void => options.progress(`tiers: ${tiers}, ${line}`);
    await withKeyedServer(await options.prepareLaunch(tiers), async (server) => {
      const typists = await measure(server, typing, { ...options, floods, progress });
      report.runs.push({ tiers, models: server.models, typists });
    });
  }
  return report;
}
