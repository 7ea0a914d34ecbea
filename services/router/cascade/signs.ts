import type { Snippet } from "#proto/completion";
import type { TokenScore } from "#proto/pool";
import type { Signs } from "#proto/routing";
import type { Cursor } from "../cursor/cursor.ts";
import { scanDelimiters } from "../syntax/delimiters.ts";
import type { Site } from "../syntax/site.ts";
import type { Syntax } from "../syntax/syntax.ts";
import { type Attempt, endInOutput, productOf, scoresUpTo } from "./attempt.ts";
import { precedentSigns } from "./precedent.ts";

export type Scene = { cursor: Cursor; site: Site; syntax: Syntax; snippets: Snippet[] };

const leastLog = -12;
const log = (value: number): number => Math.max(leastLog, Math.log(value));
const names = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

/**
 * Cheap evidence on whether an answer is right. A block is judged by its first line, since the whole of one is
 * never likely. Stored tables weigh these by name: add signs, but never change what one means.
 */
export function readSigns(attempt: Attempt, scene: Scene): Signs {
  const { text, output, scores } = attempt;
  const line = /^\s*.*/.exec(text || output)?.[0] ?? "";
  return {
    empty: Number(text === ""),
    ...tokenSigns(scoresUpTo(scores, endInOutput(line, output))),
    ...placeSigns(scene.site),
    ...textSigns(line, scene),
    ...precedentSigns(line, scene.site, scene.snippets.map((snippet) => snippet.text).join("\n")),
  };
}

/** `own`, with what the other tier's answer says about it. */
export function withRival(own: Signs, rival: Signs, agrees: boolean): Signs {
  const lead = (own.logProduct ?? 0) - (rival.logProduct ?? 0);
  return {
    ...own,
    rivalAgrees: Number(agrees),
    rivalLogProduct: rival.logProduct ?? 0,
    rivalLead: agrees || rival.empty ? 0 : Math.max(-3, Math.min(3, -lead)),
  };
}

function tokenSigns(scores: readonly TokenScore[]): Signs {
  const product = productOf(scores);
  const probabilities = scores.map((score) => score.probability);
  const odds = scores.map((score) => score.runnerUp / score.probability);
  // The probability of the answers that differ from this one by a single second choice.
  const nearMiss = product * odds.reduce((sum, each) => sum + each, 0);
  return {
    product,
    logProduct: log(product),
    logNearMiss: log(nearMiss),
    nearMiss: Math.min(1, nearMiss),
    closestCall: Math.max(0, ...odds),
    logWeakest: log(Math.min(1, ...probabilities)),
    logStart: log(productOf(scores.slice(0, 3))),
    logMean: Math.log(Math.max(product, Number.MIN_VALUE)) / Math.max(1, scores.length),
    last: probabilities.at(-1) ?? 0,
    first: probabilities[0] ?? 0,
    doubts: Math.min(5, probabilities.filter((each) => each < 0.5).length),
    logTokens: Math.log(1 + scores.length),
  };
}

function placeSigns({ lineStart, within, open }: Site): Signs {
  return {
    lineStart: Number(lineStart.trim() === ""),
    logTyped: Math.log(1 + lineStart.trim().length),
    midWord: Number(/\w$/.test(lineStart)),
    inBrackets: Number(/^[)\]]$/.test(open.at(-1)?.closer ?? "")),
    inText: Number(within !== "code"),
  };
}

function textSigns(line: string, { cursor, site, syntax, snippets }: Scene): Signs {
  const around = [cursor.prefix, cursor.suffix, ...snippets.map((snippet) => snippet.text)].join("\n");
  const written = (/[\w$]*$/.exec(site.lineStart)?.[0] ?? "") + line;
  const whole = (site.lineStart + line).trim();
  const known = new Set(around.match(names));
  const { open, closings } = scanDelimiters(line + site.lineRest, site.language, site.open);
  const opened = open.at(-1);
  const openString = opened?.kind === "string" && opened.at >= 0 && /^["']$/.test(opened.closer);
  const stray = closings.some(({ at, opener }) => !opener && at < line.length && site.open.length > 0);
  return {
    breaksSyntax: Number(!site.language.prose && (openString || stray || syntax.breaksLine(site, line))),
    unknownNames: Math.min(3, (written.match(names) ?? []).filter((name) => !known.has(name)).length),
    seenBefore: Number(around.includes(written.trim())),
    lineSeenBefore: Number(around.includes(`${whole}\n`)),
    repeatsNearLine: Number(site.above.slice(-4).some((each) => each.trim() === whole)),
    hasString: Number(/["'`]/.test(line)),
    opensBracket: Number(opened?.kind === "bracket" && opened.at >= 0),
  };
}
