import type { TextStop } from "../stop.ts";
import { answerLines } from "./lines.ts";
import { findMarker } from "./marker.ts";
import { findRepeatedLines, findStutter } from "./repetition.ts";
import { findScopeEnd } from "./scope.ts";
import { findLineRest, findNextLines } from "./suffix.ts";

/**
 * Where an answer ends, or undefined while it may go on. The pool stops at this place and the router cuts at
 * it, so they share one definition. `finished` says that the last line will not grow.
 */
export function findEnding(rule: TextStop, written: string, finished: boolean): number | undefined {
  const marker = findMarker(written, rule.ownMarkers);
  const answer = written.slice(0, marker);
  if (startsTooLow(rule, answer)) return 0;

  const lines = answerLines(answer, rule.lineStart ?? "", finished || marker !== undefined);
  const lineEnd = lines[0] && lines[0].end < answer.length ? lines[0].end : undefined;
  const endings = [
    marker,
    rule.kind === "line" ? lineEnd : findScopeEnd(answer, lines, rule.scope),
    findLineRest(answer, rule.lineRest ?? ""),
    findNextLines(lines, rule.nextLines ?? []),
    findRepeatedLines(lines),
    findStutter(lines),
  ].filter((ending) => ending !== undefined);
  return endings.length > 0 ? Math.min(...endings) : undefined;
}

function startsTooLow(rule: TextStop, answer: string): boolean {
  const breaks = answer.slice(0, answer.length - answer.trimStart().length).split("\n").length - 1;
  return breaks > (rule.leadingBreaks ?? (rule.kind === "line" ? 0 : 2));
}
