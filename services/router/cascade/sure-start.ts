import { scanDelimiters } from "../syntax/delimiters.ts";
import type { Site } from "../syntax/site.ts";
import { type Attempt, productOf } from "./attempt.ts";

const leastProbability = 0.7;
/** Fewer are typed sooner than read. */
const leastChars = 4;
const wordChar = /[\p{L}\p{N}_$]/u;

/** The longest likely start of a doubtful answer that ends with a whole word and leaves nothing open. */
export function findSureStart(
  attempt: Attempt,
  site: Site,
): { text: string; confidence: number } | undefined {
  const { output, scores, refused } = attempt;
  if (refused || site.position === "before-code" || site.position === "before-line") return undefined;
  let found: ReturnType<typeof findSureStart>;
  for (const [index, { end }] of scores.entries()) {
    const counted = scores.slice(0, index + 1);
    const confidence = productOf(counted);
    const text = output.slice(0, end);
    if (confidence < leastProbability || end >= output.length || /[\r\n\uFFFD]/.test(text)) break;
    const endsWord = wordChar.test(text.slice(-1)) && !wordChar.test(output.charAt(end));
    const { open, closings } = scanDelimiters(text, site.language);
    const balanced = open.length === 0 && closings.every((closing) => closing.opener);
    if (endsWord && balanced && text.trim().length >= leastChars) found = { text, confidence };
  }
  // The indentation is the editor's to choose.
  return found && /^\s/.test(found.text) && !/\S$/.test(site.lineStart) ? undefined : found;
}
