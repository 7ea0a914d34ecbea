export type Place = { prefix: string; suffix: string };

/** How the text at the cursor changed between two requests. */
export type Edit =
  /** `text` was inserted at the old cursor. It may be empty. */
  | { kind: "typed"; text: string }
  | { kind: "erased" }
  /** The lines above agree, and the cursor's own line was rewritten. */
  | { kind: "retyped" }
  | { kind: "elsewhere" };

/** Less overlap than this could be chance: files are full of lines like `}`. */
const leastOverlap = { lines: 2, chars: 40 };
const mostPlacesTried = 16;

/** Several times quicker than `startsWith` on long text, which V8 compares a character at a time. */
const begins = (text: string, start: string): boolean => text.slice(0, start.length) === start;

export const wholeLines = (text: string): string => text.slice(0, text.lastIndexOf("\n") + 1);

export const countLines = (text: string): number => text.split("\n").length;

/** Where the new prefix starts in the old one, given that they agree exactly on every whole line they share. */
export function findOverlap(old: string, next: string): number | undefined {
  const [oldLines, nextLines] = [wholeLines(old), wholeLines(next)];
  if (begins(nextLines, oldLines) || begins(oldLines, nextLines)) return 0;
  const head = nextLines.slice(0, leastOverlap.chars);
  let at = oldLines.indexOf(head, 1);
  for (let tried = 0; at > 0 && tried < mostPlacesTried; tried++, at = oldLines.indexOf(head, at + 1)) {
    const rest = oldLines.slice(at);
    const shared = rest.length < nextLines.length ? rest : nextLines;
    const enough = shared.length >= leastOverlap.chars && countLines(shared) > leastOverlap.lines;
    if (enough && begins(rest, shared) && begins(nextLines, shared)) return at;
  }
  return undefined;
}

export const closersOf = (suffix: string): string => /^[ \t)\]}>"'`;,]*/.exec(suffix)?.[0] ?? "";

/** Editors insert closers after the cursor and type over them, so those are not a change of place. */
export const beyondClosers = (suffix: string): string => suffix.slice(closersOf(suffix).length);

export function describeEdit(old: Place, next: Place): Edit {
  const start = findOverlap(old.prefix, next.prefix);
  if (start === undefined || beyondClosers(old.suffix) !== beyondClosers(next.suffix))
    return { kind: "elsewhere" };
  const before = old.prefix.slice(start);
  if (begins(next.prefix, before)) return { kind: "typed", text: next.prefix.slice(before.length) };
  if (begins(before, next.prefix)) return { kind: "erased" };
  const lines = wholeLines(before);
  return { kind: lines !== "" && lines === wholeLines(next.prefix) ? "retyped" : "elsewhere" };
}
