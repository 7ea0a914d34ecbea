import type { Language } from "#proto/languages/language";

/**
 * A window may start inside a long string, and taking its closing quote for an opening one would turn all the
 * code after it into text. Returns `before` without that tail. `after` is more text to find evidence in.
 */
export function skipStringTail(before: string, after: string, language: Language): string {
  const [first] = language.longQuotes
    .map((quote) => ({ quote, at: before.indexOf(quote) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return before;
  const rest = before.slice(first.at + first.quote.length);
  if (!/^[;,)]*\n/.test(rest)) return before;

  // Quotes take turns to open and close, so the first whose role is plain settles them all.
  const parts = (before + after).split(first.quote, 9);
  const roles = parts.slice(1).map((next, index) => roleBetween(parts[index] ?? "", next, language));
  const plain = roles.findIndex((role) => role !== undefined);
  const closes = plain < 0 ? rest.startsWith("\n\n") : (roles[plain] === "closes") === (plain % 2 === 0);
  return closes ? rest.slice(rest.indexOf("\n") + 1) : before;
}

function roleBetween(ahead: string, behind: string, language: Language): "opens" | "closes" | undefined {
  if (/^ ?[\w<$]/.test(behind)) return "opens";
  if (/^[;,)]+\n/.test(behind)) return "closes";
  const written = ahead.trimEnd();
  const lastLine = written.slice(written.lastIndexOf("\n") + 1).trimStart();
  if (lastLine === "" || (language.lineComment && lastLine.startsWith(language.lineComment)))
    return undefined;
  const isTag = language.scriptLiterals
    ? /\w$/.test(ahead.slice(-1))
    : /\b[bfru]{1,2}$/i.test(ahead.slice(-3));
  return isTag || /(?:[:=(,[+\\]|return)$/.test(lastLine) ? "opens" : "closes";
}
