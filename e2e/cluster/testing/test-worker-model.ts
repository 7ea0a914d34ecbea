import type { Tier } from "#proto/completion";
import {
  endToken,
  firstWordToken,
  middleToken,
  newlineToken,
  suffixToken,
  testVocabulary,
  words,
} from "./test-worker-vocabulary.ts";

const { pieces } = testVocabulary;
const doubtfulWordShare = 0.12;
const impossible = -40;

/** The line before the cursor, wherever the prompt's anchor has split it. */
function lineOf(tokens: readonly number[], length: number): string {
  let line = "";
  for (let at = length - 1; at >= 0; at--) {
    const token = tokens[at] ?? endToken;
    if (token === middleToken) at = tokens.lastIndexOf(suffixToken, at);
    else if (token === newlineToken || !pieces[token]) break;
    else line = pieces[token] + line;
  }
  return line;
}

function hashOf(line: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < line.length; at++) hash = Math.imul(hash ^ line.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 0;
}

/**
 * Writes the logits that follow the first `length` tokens. They depend on the cursor's line alone, so any worker,
 * warm or cold, gives the same answer: three words on average, then the line's end. The small tier doubts a word
 * in about three answers of ten, and the large tier is sure of another word there.
 */
export function predict(tier: Tier, tokens: readonly number[], length: number, row: Float32Array): void {
  const line = lineOf(tokens, length);
  const hash = hashOf(line);
  const draw = (shift: number): number => ((hash >>> shift) & 0xff) / 256;
  const word = (step: number): number => firstWordToken + (((hash >>> 24) + step) % words.length);
  const ends = line === "" || (draw(0) < 1 / 3 && words.some((each) => line.endsWith(each)));
  const doubtful = !ends && draw(8) < doubtfulWordShare;

  row.fill(impossible);
  if (doubtful && tier === "small") {
    const chance = 0.3 + 0.2 * draw(16);
    for (const step of [1, 2, 3]) row[word(step)] = Math.log((1 - chance) / 3);
    row[word(0)] = Math.log(chance);
  } else {
    const chance = 0.96 + 0.039 * draw(16);
    row[word(2)] = Math.log(1 - chance);
    row[ends ? (line === "" ? endToken : newlineToken) : word(doubtful ? 1 : 0)] = Math.log(chance);
  }
}
