import { findEnding } from "#proto/endings/ending";
import type { StopRule } from "#proto/stop";

/** Whether more tokens would be thrown away. `text` starts at the cursor. The caller counts `maxTokens`. */
export function shouldStop(rule: StopRule, text: string): boolean {
  return rule.kind !== "count" && findEnding(rule, text, false) !== undefined;
}
