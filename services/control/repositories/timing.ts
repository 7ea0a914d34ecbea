import { randomInt } from "node:crypto";

const [firstRetryMs, longestRetryMs] = [60_000, 6 * 3_600_000];
/** For a repository with no schedule, whose runs are retried only so that a push is not lost. */
const maxUnscheduledFailures = 10;

export const drawMinuteMs = (): number => randomInt(54_000, 66_001);

/** Doubles from a minute up to six hours, or up to the schedule if that is longer. Null is no retry. */
export function retryDelayMs(failures: number, refreshMinutes: number): number | null {
  if (refreshMinutes === 0 && failures >= maxUnscheduledFailures) return null;
  return Math.min(firstRetryMs * 2 ** (failures - 1), Math.max(longestRetryMs, refreshMinutes * 60_000));
}
