import { setTimeout as sleep } from "node:timers/promises";
import { TandemError } from "#proto/errors";
import type { Generated, GenerateRequest, Pool } from "#proto/pool";

const restartMs = 500;
const mostTries = 120;

/** Waits out a restart of the model's process: a fallback answer would be scored as the model's own. */
export async function insist(pool: Pool, request: GenerateRequest, signal: AbortSignal): Promise<Generated> {
  for (let tries = 1; ; tries++) {
    const result = await pool.generate(request, signal);
    if (result.kind === "generated") return result;
    const { state, problem } = await pool.status();
    if (state === "off" || tries === mostTries) {
      throw new TandemError("engine-unavailable", `A model stopped answering: ${problem ?? result.reason}`);
    }
    await sleep(restartMs, undefined, { signal });
  }
}

/** The same prompt, computed and not answered. */
export function toWarmUp(request: GenerateRequest): GenerateRequest {
  return { ...request, stop: { kind: "count", maxTokens: 0 }, handoff: undefined, giveUp: undefined };
}
