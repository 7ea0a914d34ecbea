import type { Language } from "#proto/languages/language";
import type { Structure } from "./structure.ts";

const importing = /^\s*(?:import|package|require|#\s*(?:include|import))\b/;

/** For a language with no grammar. It errs towards leaving a line out, as when a string holds a comment's mark. */
export function guessStructure(
  lines: string[],
  { lineComment, blockComment, longQuotes }: Language,
): Structure {
  const fences = [
    ...(blockComment ? [blockComment] : []),
    ...longQuotes.map((quote) => [quote, quote] as const),
  ];
  const unfit = new Set<number>();
  let closer: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (closer || importing.test(line) || (lineComment && line.includes(lineComment))) unfit.add(index);
    for (let at = 0; at < line.length; ) {
      const fence = closer ? undefined : fences.find(([open]) => line.startsWith(open, at));
      if (fence) {
        unfit.add(index);
        at += fence[0].length;
        closer = fence[1];
      } else if (closer && line.startsWith(closer, at)) {
        at += closer.length;
        closer = undefined;
      } else if (!closer && lineComment && line.startsWith(lineComment, at)) break;
      else at += 1;
    }
  }
  return { unfit, blocks: [], typesOnly: false };
}
