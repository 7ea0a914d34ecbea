import { fingerprint } from "../documents/fingerprint.ts";

const most = { lines: 12, chars: 4000, leadChars: 160 };

/** A line that ends in an open bracket, a comma or an operator goes on in the next. */
const goesOn = /(?:[([,\\=|&]|\s[-+*/?])$/;

/** Names the statement that a prefix ends in by the text above it, which typing in the statement leaves alone. */
export function statementOf(prefix: string): string {
  const above = prefix.slice(0, prefix.lastIndexOf("\n") + 1);
  const lines = above.slice(-most.chars).split("\n").slice(0, -1);
  for (let joined = 0; joined < most.lines && goesOn.test(lines.at(-1)?.trimEnd() ?? ""); joined++)
    lines.pop();
  return fingerprint(
    lines
      .map((line) => `${line}\n`)
      .join("")
      .slice(-most.leadChars),
  );
}
