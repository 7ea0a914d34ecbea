const quotes = ['"', "'", "`"];
const most = { candidates: 256, lineChars: 200 };

/** How much the marker at `at` looks like the developer's own text, as in a file that builds such prompts. */
function doubtOf(text: string, at: number, marker: string, siblings: string[]): number {
  const end = at + marker.length;
  const before =
    text
      .slice(Math.max(0, at - most.lineChars), at)
      .split("\n")
      .at(-1) ?? "";
  const after = text.slice(end, end + most.lineChars).split("\n")[0] ?? "";
  const quoted = quotes.some((quote) => before.endsWith(quote) && after.startsWith(quote));
  const inString = quotes.some((quote) => before.split(quote).length % 2 === 0 && after.includes(quote));
  const inComment = /(?:^|\s)(?:\/\/|#|--|\*)\s/.test(before) && after.trim() !== "";
  const besideSibling = siblings.some((sibling) => (before + after).includes(sibling.trim()));
  return Number(quoted) + Number(inString || inComment) + Number(besideSibling);
}

/**
 * Splits at the marker that the client put at the cursor, and leaves any others as text. Among equals it is
 * the one nearest to the suffix's far end, because clients send far more prefix than suffix.
 */
export function divide(
  text: string,
  marker: string,
  { siblings, suffixFirst }: { siblings: string[]; suffixFirst: boolean },
): { prefix: string; suffix: string } | undefined {
  const places: number[] = [];
  for (let at = text.indexOf(marker); at >= 0 && places.length < most.candidates; ) {
    places.push(at);
    at = text.indexOf(marker, at + marker.length);
  }
  const doubts = places.map((at) => doubtOf(text, at, marker, siblings));
  const least = Math.min(...doubts);
  const at = places[suffixFirst ? doubts.indexOf(least) : doubts.lastIndexOf(least)];
  if (at === undefined) return undefined;
  const [first, second] = [text.slice(0, at), text.slice(at + marker.length)];
  return suffixFirst ? { prefix: second, suffix: first } : { prefix: first, suffix: second };
}
