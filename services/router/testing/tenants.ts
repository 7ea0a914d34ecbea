import { once } from "node:events";
import { UsageEvent } from "#proto/usage";
import { createRouter } from "../router.ts";
import { openAccess, scriptedDirectory } from "./directory.ts";

/** `mode` is "answers", "waits" (until cancelled or released), "hangs" or "busy". */
function scriptedPool(tier, text) {
  let gate = new AbortController();
  const pool = {
    mode: "answers",
    probability: 1,
    asked: [],
    forgotten: [],
    release() {
      gate.abort();
      gate = new AbortController();
    },
    status: async () => ({ state: "ready", pid: 4242 }),
    forget: async ({ tenant }) => void pool.forgotten.push(tenant),
    async generate(request, signal) {
      if (pool.mode === "busy") return { kind: "refused", reason: "busy" };
      pool.asked.push(request);
      if (pool.mode === "hangs") await new Promise(() => {});
      if (pool.mode === "waits" && !signal.aborted)
        await Promise.race([once(signal, "abort"), once(gate.signal, "abort")]);
      const call = { tier, promptTokens: 10, cachedTokens: 4, outputTokens: 2, prefillMs: 3, decodeMs: 2 };
      const scores = [{ end: text.length, probability: pool.probability, runnerUp: 0, masked: false }];
      return {
        kind: "generated",
        text,
        finish: signal.aborted ? "cancelled" : "stop",
        scores,
        sawSuffix: true,
        call,
      };
    },
  };
  return pool;
}

export const oneCall = { calls: 1, promptTokens: 10, cachedTokens: 4, outputTokens: 2, engineMs: 5 };
export const callerOf = (tenant, user = "dev", repositories = undefined) => ({ tenant, user, repositories });

/** A router for the tenants `a`, under `policy`, and `b`, with fake timers. Requests are `a`'s unless they say. */
export async function openTenants(policy = {}, { directory = scriptedDirectory(), ...parts } = {}) {
  directory.putTenant("a", policy);
  directory.putTenant("b");
  const { access } = await openAccess(directory);
  const [small, large] = [scriptedPool("small", "getName(id);\n"), scriptedPool("large", "fromLarge();\n")];
  const recorded = [];
  const router = createRouter({
    small,
    large,
    access,
    assembler: {
      assemble: async ({ snippets, recentEdits }) => ({ snippets: [...snippets, ...recentEdits] }),
      refine: async () => ({ snippets: [], definesTypedName: false }),
    },
    usage: {
      record: async ({ events }) => void recorded.push(...events.map((each) => UsageEvent.parse(each))),
    },
    ...parts,
  });
  return {
    directory,
    access,
    router,
    small,
    large,
    recorded,
    ask: (fields = {}, signal = new AbortController().signal) =>
      router.complete({ caller: callerOf("a"), path: "a.js", prefix: "x = ", ...fields }, signal),
    async events(kind) {
      await router.flush();
      return recorded.filter((event) => event.kind === kind);
    },
    setPolicy(changed, suspended = false) {
      directory.putTenant("a", changed, suspended);
      return access.refresh();
    },
  };
}
