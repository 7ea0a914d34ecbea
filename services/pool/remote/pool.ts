import type { Tier } from "#proto/completion";
import type { GenerateRequest, GenerateResult, TierStatus } from "#proto/pool";
import { holderOf } from "../fairness/holder.ts";
import { Generation } from "../generation/generation.ts";
import type { BackgroundPool } from "../process/background.ts";
import { Admission } from "./admission.ts";
import { Answer } from "./answer.ts";
import { Circuit, type Pace } from "./circuit.ts";
import { type RemoteEngine, RemoteFault } from "./engine.ts";
import { type Attempt, report } from "./report.ts";
import { Salts } from "./salts.ts";
import { openSession, type Session, type SessionOptions } from "./session.ts";

export type RemotePoolOptions = SessionOptions & {
  tier: Tier;
  queueLength?: number | undefined;
  connect(signal: AbortSignal): Promise<RemoteEngine>;
  log(message: string): void;
  pace?: Pace | undefined;
};

const unavailable = { kind: "refused", reason: "unavailable" } as const;
const busy = { kind: "refused", reason: "busy" } as const;
const now = (): number => performance.now();

/** A tier whose model is in another program. It is `loading` at once, and never stops trying to reach it. */
export function startRemotePool(options: RemotePoolOptions): BackgroundPool {
  const { tier, concurrency, queueLength = 64, log, pace } = options;
  const admission = new Admission(concurrency, queueLength, now);
  const salts = new Salts();
  /** Each unfinished request's tenant. */
  const unfinished = new Map<AbortController, string>();
  let closed = false;
  let lastRefusal: string | undefined;
  const circuit: Circuit<Session> = new Circuit({
    connect: async (signal) => openSession(await options.connect(signal), options, now),
    onOpen: (problem) => log(`The ${tier} tier is down. ${problem}`),
    onRecovery: () => log(`The ${tier} tier is ready again.`),
    pace,
  });

  async function run(request: GenerateRequest, signal: AbortSignal): Promise<GenerateResult> {
    const { caller, stop, giveUp } = request;
    const holder = holderOf(caller, request.document);
    const arrivalMs = now();
    const place = await admission.enter({ holder, warmUp: stop.maxTokens === 0 }, signal);
    const queueMs = now() - arrivalMs;
    if (place === "shed") return busy;
    const { session } = circuit;
    let attempt: Attempt | undefined;
    try {
      if (!session) return unavailable;
      if (place && !signal.aborted) {
        const { tokenizer, slotTokens } = session.format;
        const prompt = session.documents.open(holder).prompt.build(request);
        const generation = new Generation(prompt, { tokenizer, stop, giveUp, slotTokens });
        const context = { salt: salts.of(caller), priority: place.priority, signal };
        const answer = new Answer({ ...session, tokenizer, now }, request, generation, context);
        attempt = { prompt, generation, answer };
        if (prompt.tokens.length === 0) generation.finish = "end";
        else await answer.write();
        if (answer.heard) circuit.record(session, "answered");
      }
    } catch (error) {
      if (!session || !(signal.aborted || error instanceof RemoteFault)) throw error;
      if (!signal.aborted) return refuse(session, error as RemoteFault);
      if (signal.reason === "deadline" && !attempt?.answer.heard) circuit.record(session, "silent");
    } finally {
      place?.leave();
    }
    const finish = attempt?.generation.finish ?? (signal.reason === "deadline" ? "deadline" : "cancelled");
    return report({ tier, session, finish, queueMs }, request, attempt);
  }

  function refuse(session: Session, fault: RemoteFault): GenerateResult {
    circuit.record(session, fault);
    if (fault.kind === "refused" && fault.message !== lastRefusal) {
      lastRefusal = fault.message;
      log(`A request to the ${tier} tier was refused. ${fault.message}`);
    }
    return fault.kind === "busy" ? busy : unavailable;
  }

  return {
    settled: circuit.settled,
    async generate(request, signal) {
      if (!circuit.session || closed) return unavailable;
      const ending = new AbortController();
      const cancel = (): void => ending.abort();
      const timer = setTimeout(() => ending.abort("deadline"), request.deadlineMs);
      signal.addEventListener("abort", cancel);
      if (signal.aborted) cancel();
      unfinished.set(ending, request.caller.tenant);
      try {
        return await run(request, ending.signal);
      } finally {
        clearTimeout(timer);
        signal.removeEventListener("abort", cancel);
        unfinished.delete(ending);
      }
    },
    async status(): Promise<TierStatus> {
      const { session, problem } = circuit;
      if (closed) return { state: "off" };
      if (session) return { state: "ready", model: session.model };
      return problem === undefined ? { state: "loading" } : { state: "down", problem };
    },
    async forget({ tenant }) {
      for (const [ending, owner] of unfinished) if (owner === tenant) ending.abort();
      circuit.session?.documents.forget(tenant);
      salts.forget(tenant);
    },
    async close() {
      closed = true;
      for (const ending of unfinished.keys()) ending.abort();
      await circuit.close();
    },
  };
}
