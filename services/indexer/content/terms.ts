const identifier = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/gu;
/** An acronym ends before the capital of the next word: `HTTPServer` is `HTTP` and `Server`. */
const part = /\p{Lu}[\p{Lu}\p{N}]+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}]+|\p{L}/gu;
const maxTermLength = 64;
const maxRemembered = 50_000;

const remembered = new Map<string, string[]>();

/**
 * The whole name first, then its parts, all in lower case and without separators, so that `getUserName` finds
 * `get_user_name`. A term holds only letters, marks and digits, and so can never be query syntax.
 */
export function termsOfName(name: string): string[] {
  const known = remembered.get(name);
  if (known) return known;
  const parts = (name.normalize().match(part) ?? []).map((found) => found.toLowerCase());
  const whole = parts.join("");
  const isTerm = (term: string): boolean => term.length <= maxTermLength && !/^(?:[a-z]?|\d+)$/.test(term);
  const terms = isTerm(whole) ? [...new Set([whole, ...parts.filter(isTerm)])] : [];
  if (remembered.size >= maxRemembered) remembered.clear();
  // A copy, since a slice would keep its whole file in memory.
  remembered.set(Buffer.from(name).toString(), terms);
  return terms;
}

export function identifiersIn(text: string): string[] {
  return [...new Set(text.match(identifier))];
}

export function termsOfText(text: string): string[] {
  const terms = new Set<string>();
  for (const name of identifiersIn(text)) for (const term of termsOfName(name)) terms.add(term);
  return [...terms];
}
