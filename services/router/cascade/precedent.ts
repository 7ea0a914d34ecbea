import type { Signs } from "#proto/routing";
import type { Site } from "../syntax/site.ts";

const longestMatchChars = 64;

/** Words stand for each other, so that lines which differ only in their names have one shape. */
const shapeOf = (line: string): string => line.trim().replace(/[\p{L}\p{N}_$]+/gu, "w");

/** The longest end of `text` that stands in `earlier`, and the rest of the line that follows it there. */
function findPrecedent(text: string, earlier: string): { chars: number; rest: string } {
  let found = { chars: 0, rest: "" };
  for (let chars = 1; chars <= Math.min(longestMatchChars, text.length); chars++) {
    const at = earlier.lastIndexOf(text.slice(-chars));
    if (at < 0) break;
    found = { chars, rest: /.*/.exec(earlier.slice(at + chars))?.[0] ?? "" };
  }
  return found;
}

/**
 * Whether the code above shows how the line goes on. A larger model is better at following a pattern, so a
 * precedent that the answer ignores is a good place to ask one.
 */
export function precedentSigns(line: string, { above, lineStart }: Site, snippets: string): Signs {
  const earlier = `${snippets}\n${above.slice(-40).join("\n")}\n`;
  const typed = lineStart.trimStart();
  const { chars, rest } = findPrecedent(typed, earlier);
  const last = above.at(-1) ?? "";
  const lines = earlier.split("\n").slice(0, -2);
  const shape = shapeOf(lineStart + line);
  return {
    logPrecedent: Math.log(1 + chars),
    precedentIgnored: Number(chars >= 4 && rest.trim() !== line.trim()),
    startSeenBefore: Number(typed.length >= 3 && chars === Math.min(longestMatchChars, typed.length)),
    aboveSeenBefore: Number(last.trim().length > 3 && lines.some((each) => each.trim() === last.trim())),
    inSeries: Number(lines.slice(-3).some((each) => shapeOf(each) === shapeOf(last))),
    shapeSeenBefore: Number([...lines, last].some((each) => shapeOf(each) === shape)),
  };
}
