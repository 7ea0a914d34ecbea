/** About what the smallest prompt holds. A snippet from further away in the same file is still news. */
const nearby = { linesBefore: 30, linesAfter: 15 };

/** A text's lines, without their indentation and without the blank ones. */
export function distinctLines(text: string): Set<string> {
  const lines = new Set(text.split("\n").map((line) => line.trim()));
  lines.delete("");
  return lines;
}

export function linesAroundCursor({ prefix, suffix }: { prefix: string; suffix: string }): Set<string> {
  const before = prefix.split("\n").slice(-nearby.linesBefore);
  const after = suffix.split("\n", nearby.linesAfter);
  return distinctLines(before.join("\n") + after.join("\n"));
}

/** The share of `lines`, by length, that `others` holds. A closing brace in common counts for little. */
export function shareWithin(lines: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let sharedChars = 0;
  let allChars = 0;
  for (const line of lines) {
    allChars += line.length;
    if (others.has(line)) sharedChars += line.length;
  }
  return sharedChars / allChars;
}
