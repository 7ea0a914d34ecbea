import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Tier } from "#proto/completion";
import { sum } from "../statistics.ts";
import type { Cursor } from "../workload/stretch.ts";
import type { FloodName } from "./names.ts";
import type { Connection, KeyedServer } from "./server.ts";

/** Each connection asks again as soon as it has a reply. Without a `tier`, the cascade decides. */
const shapes: Record<FloodName, { connections: number; documents: "new" | "kept"; tier?: Tier }> = {
  cold: { connections: 16, documents: "new" },
  // With a tier, the router answers no keystroke from the last suggestion.
  warm: { connections: 8, documents: "kept", tier: "small" },
  overflow: { connections: 160, documents: "new" },
  large: { connections: 16, documents: "new", tier: "large" },
};

/** What the flooder got in some time. `tokens` were computed, and not found in a cache. */
export type Yield = { ms: number; answers: number; refusals: number; tokens: number };

export type Flood = { watch(during: () => Promise<unknown>): Promise<Yield>; nextAnswer(): Promise<void> };

export type Flooder = { server: KeyedServer; keys: string[]; typing: Cursor[][] };

/** `use` is called once the flood is in its stride: it has had an answer, or each of its typists has. */
export async function withFlood<T>(
  name: FloodName,
  { server, keys, typing }: Flooder,
  use: (flood: Flood) => Promise<T>,
): Promise<T> {
  const { connections: count, documents, tier } = shapes[name];
  const connections = Array.from({ length: count }, (_, i) => server.connect(keys[i % keys.length] ?? ""));
  const served = new Set<Connection>();
  let total = { answers: 0, refusals: 0, tokens: 0 };
  let stopped = false;

  async function press(connection: Connection, index: number): Promise<void> {
    const keptPath = `${randomUUID().slice(0, 8)}.js`;
    for (let turn = 0; !stopped; turn++) {
      const kept = documents === "kept";
      const keystrokes = typing[(kept ? index : index + turn) % typing.length] ?? [];
      const { calls } = await connection.complete({
        prefix: "",
        ...keystrokes[turn % keystrokes.length],
        path: kept ? keptPath : `${randomUUID().slice(0, 8)}.js`,
        ...(tier && { overrides: { tier } }),
      });
      const tokens = sum(calls.map((call) => call.promptTokens - call.cachedTokens + call.outputTokens));
      total.tokens += tokens;
      total[tokens > 0 ? "answers" : "refusals"]++;
      if (tokens > 0) served.add(connection);
    }
  }

  async function run(): Promise<T> {
    while (!stopped && served.size < (documents === "kept" ? count : 1)) await sleep(50);
    return use({
      async nextAnswer() {
        for (const { answers } = total; !stopped && total.answers === answers; ) await sleep(10);
      },
      async watch(during) {
        const startMs = performance.now();
        total = { answers: 0, refusals: 0, tokens: 0 };
        await during();
        return { ms: performance.now() - startMs, ...total };
      },
    });
  }

  // A connection ends before the flood does only by failing, which fails the run.
  const pressing = Promise.all(connections.map(press));
  const running = run();
  try {
    return await Promise.race([running, pressing.then(() => running)]);
  } finally {
    stopped = true;
    for (const connection of connections) connection.close();
  }
}
