import { once } from "node:events";
import { localCaller } from "#proto/caller";
import { createRouter } from "../router.ts";
import { VirtualClock } from "./virtual-clock.ts";

export const numberedLines = (from, to) =>
  Array.from({ length: to - from }, (_, i) => `const value${from + i} = ${from + i};\n`).join("");

/** Sure of `pool.says`, a line of text or a function of the request. While `pool.waits`, it runs until cancelled. */
function scriptedPool(tier, says) {
  const pool = {
    says,
    waits: false,
    asked: [],
    status: async () => ({ state: "ready" }),
    async generate(request, signal) {
      pool.asked.push(request);
      const call = { tier, promptTokens: 10, cachedTokens: 0 };
      const result = { kind: "generated", text: "", finish: "stop", scores: [], sawSuffix: true, call };
      if (pool.waits) return once(signal, "abort").then(() => ({ ...result, finish: "cancelled" }));
      const text = `${typeof pool.says === "function" ? pool.says(request) : pool.says}\n`;
      const scores = [...text].map((_, i) => ({ end: i + 1, probability: 1, runnerUp: 0, masked: false }));
      return { ...result, text, scores };
    },
  };
  return pool;
}

/** A router over two scripted tiers, in virtual time. `defaults` are fields of every request. */
export function openReplay({ says = "getName(id);", defaults = {}, assemble, indexes, routing } = {}) {
  const clock = new VirtualClock();
  const [small, large] = [scriptedPool("small", says), scriptedPool("large", "fromLarge();")];
  const assembled = [];
  const assembler = {
    async assemble(request) {
      assembled.push(request);
      return assemble?.(request) ?? { snippets: request.snippets };
    },
    refine: async () => ({ snippets: [], definesTypedName: false }),
  };
  const parts = { small, large, assembler, indexes, clock };
  const router = createRouter({ ...parts, routing: { policy: "gain", dial: 0.48, ...routing } });

  /** After `ms`, the editor holds `text`. The cursor is at █, or else at the end. */
  async function type(ms, text, fields = {}) {
    await clock.advance(ms);
    const [prefix, suffix = ""] = text.split("█");
    const request = { caller: localCaller, path: "a.js", prefix, suffix, ...defaults, ...fields };
    return router.complete(request, new AbortController().signal);
  }

  /** The counts that are not zero, under names such as `inferred.accepted`. */
  async function outcomes() {
    const { unknown, ...kinds } = (await router.status()).outcomes;
    const named = Object.entries(kinds).flatMap(([kind, counts]) =>
      Object.entries(counts).map(([name, count]) => [`${kind}.${name}`, count]),
    );
    return Object.fromEntries([...named, ["unknown", unknown]].filter(([, count]) => count !== 0));
  }

  const report = ({ id }, outcome, caller = localCaller) => router.feedback({ caller, id, outcome });
  return { ...parts, router, assembled, type, report, outcomes };
}
