import type { Clock } from "#proto/clock";
import type { Tier } from "#proto/completion";
import type { GenerateRequest, GenerateResult, Pool } from "#proto/pool";
import { withinTime } from "../cascade/time-limit.ts";
import type { Tenancy } from "../tenancy/tenancy.ts";
import type { Stopwatch } from "./stopwatch.ts";
import { type Tab, tokensOf } from "./tab.ts";

export type Account = { tenancy: Tenancy; tab: Tab; stopwatch: Stopwatch; clock: Clock };

const refused: GenerateResult = { kind: "refused", reason: "unavailable" };
/** A pool keeps its own deadline, and nothing is in a hurry for a warm-up. */
const overdueMs = 1000;

/** The only pools that a request sees, so no call escapes the ledger or the budget. */
export function meterPool(pool: Pool, tier: Tier, { tenancy, tab, stopwatch, clock }: Account): Pool {
  const budget = tier === "large" ? tenancy.budget : undefined;

  async function call(on: Tab, request: GenerateRequest, signal: AbortSignal): Promise<GenerateResult> {
    if (budget?.isSpent() || tenancy.refusal) return refused;
    // Warm-ups stop with the budget but, as in the ledger, are not charged to it.
    const charged = on === tab ? budget : undefined;
    const count = (step: 1 | -1): void => {
      on.countCall(tier, step);
      charged?.charge({ calls: step, tokens: 0 });
    };
    count(1);
    try {
      const result = await pool.generate(request, signal);
      if (result.kind === "refused") count(-1);
      else {
        on.addWork(tier, result.call);
        charged?.charge({ calls: 0, tokens: tokensOf(result.call) });
      }
      return result;
    } catch (error) {
      if (!signal.aborted) count(-1);
      throw error;
    }
  }

  /** It may outlive the request that began it, so it has an event of its own. */
  async function warmUp(request: GenerateRequest, signal: AbortSignal): Promise<GenerateResult> {
    const own = tab.another();
    const limit = { clock, ms: request.deadlineMs + overdueMs, signal };
    const outcome = await withinTime(limit, (until) => call(own, request, until));
    own.closeAsWarmUp();
    return outcome.kind === "done" ? outcome.value : refused;
  }

  return {
    status: () => pool.status(),
    generate: (request, signal) =>
      request.stop.kind === "count" && request.stop.maxTokens === 0
        ? stopwatch.aside(() => tenancy.running.run(signal, (until) => warmUp(request, until)))
        : stopwatch.timeCall(tier, () => call(tab, request, signal)),
  };
}
