import { findEnding } from "#proto/endings/ending";
import type { Finish } from "#proto/pool";
import { type Cursor, toEditorText } from "../../cursor/cursor.ts";
import type { Syntax } from "../../syntax/syntax.ts";
import { cleanUp } from "../cleanup.ts";
import { planSuggestion, type Wish } from "../plan.ts";

export type Script = {
  /** What the model would write if nothing stopped it. */
  model: string;
  /** What happens if it gets to the end of that. */
  finish?: Finish;
  lines?: Wish["lines"];
  sawSuffix?: boolean;
};

/** Splits as code models do: a line break takes the indentation with it, except for the last space. */
const tokenPattern = /\s*\n\s*(?= )|\s*\n\t*| ?\w+| ?[^\s\w]{1,2}|\s+/gu;

/** The whole chain: plans, lets the scripted model write until the stop rule is met, and cleans up. */
export function suggest(cursor: Cursor, script: Script, syntax: Syntax): string {
  const plan = planSuggestion(cursor, { lines: script.lines ?? "auto", mustAnswer: true }, syntax);
  if (plan.kind === "skip") throw new Error(`Skipped: ${plan.reason}`);
  let text = "";
  let finish = script.finish ?? "end";
  for (const token of script.model.match(tokenPattern) ?? []) {
    text += token;
    if (findEnding(plan.stop, text, false) === undefined) continue;
    finish = "stop";
    break;
  }
  return toEditorText(
    cursor,
    cleanUp({ cursor, plan, text, finish, sawSuffix: script.sawSuffix ?? true }, syntax),
  );
}
