import { seededRandom } from "../../bench/workload/random.ts";
import type { Stretch } from "../case.ts";
import { rejectionMs } from "../stage/player.ts";

/** `text` is to be typed between `prefix` and `suffix`. */
export type Script = { prefix: string; text: string; suffix: string };

export type Editor = {
  /** The suggestion once `typed` of the script's text stands in the file. */
  suggest(typed: string): Promise<string>;
  pause(ms: number): Promise<void>;
};

const leastChars = 120;
const ms = { key: 150, glance: 100, reading: 700, idle: 10_000 };
/** In a hundred: the chance of a request after a key, of not looking at it, of Tab, and of idling at a new line. */
const percent = { request: 25, unseen: 20, accepted: 70, idle: 25 };

/** Whole lines of the stretch, from its first case on. */
export function scriptOf({ cases }: Stretch): Script | undefined {
  const [first, last] = [cases[0], cases.at(-1)];
  if (!first || !last) return undefined;
  const written = (
    last.prefix.startsWith(first.prefix) ? last.prefix + last.target : first.prefix + first.target
  ).slice(first.prefix.length);
  const end = written.indexOf("\n", leastChars);
  return { prefix: first.prefix, text: end < 0 ? written : written.slice(0, end), suffix: first.suffix };
}

/** One key: a character, or Enter with the indentation that the editor adds. */
const keyAt = (text: string, at: number): string => /^(\n[\n\t ]*|.)/su.exec(text.slice(at))?.[0] ?? "";

/** All of a right suggestion, or else its first lines that are right: editors can accept a line at a time. */
function rightLines(shown: string, rest: string): string {
  if (rest.startsWith(shown)) return shown;
  const lineEnds = [...shown.matchAll(/\S[^\n]*(?=\n)/g)].map((line) => line.index + line[0].length);
  return shown.slice(0, lineEnds.findLast((end) => `${rest}\n`.startsWith(shown.slice(0, end + 1))) ?? 0);
}

/**
 * Types the text with the editor's help, and returns the characters that accepting saved. Every habit is drawn
 * for a place in the text, so that each arm meets the same developer.
 */
export async function typeOut(text: string, seed: number, editor: Editor): Promise<number> {
  const happens = (habit: keyof typeof percent, at: number): boolean =>
    seededRandom(seed, `${habit} ${at} ${text}`)(100) < percent[habit];
  let savedChars = 0;

  for (let at = 0; at < text.length; ) {
    const shown = await editor.suggest(text.slice(0, at));
    const seen = shown !== "" && !happens("unseen", at);
    const right = rightLines(shown, text.slice(at));
    await editor.pause(seen ? (right ? ms.reading : rejectionMs) : ms.glance);
    if (seen && right && happens("accepted", at)) {
      at += right.length;
      savedChars += right.length;
      continue;
    }
    if (/\n[\t ]*$/.test(text.slice(0, at)) && happens("idle", at)) await editor.pause(ms.idle);

    let key: string;
    let keys = 0;
    do {
      key = keyAt(text, at);
      at += key.length;
      keys++;
    } while (at < text.length && !key.startsWith("\n") && !happens("request", at));
    // The first key ends the glance. A pause as long as the burst would let the suggestion count as seen.
    await editor.pause(seen || shown === "" ? keys * ms.key : 0);
  }
  return savedChars;
}
