import type { Clock } from "#proto/clock";
import { withinTime } from "./cascade/time-limit.ts";

/** Whether `work` ended within `ms`. It goes on either way. */
export function endsWithin(clock: Clock, ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = clock.after(ms, async () => resolve(false));
    const end = (): void => {
      cancel();
      resolve(true);
    };
    work.then(end, end);
  });
}

/** A call to control, which may fail or hang. `problem` is a clause for the log. */
export async function askStore<T>(
  limit: { clock: Clock; ms: number; signal: AbortSignal },
  call: (signal: AbortSignal) => Promise<T>,
): Promise<{ value: T } | { problem: string }> {
  const outcome = await withinTime(limit, call);
  if (outcome.kind === "done") return outcome;
  const problem = outcome.kind === "late" ? `no answer within ${limit.ms / 1000} s` : outcome.message;
  return { problem: String(problem).replace(/\.$/, "") };
}
