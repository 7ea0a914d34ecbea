const identifier = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

/** Words of the common languages that say nothing about a project. */
export const keywords: ReadonlySet<string> = new Set(
  `False None True and any as assert async await bool boolean break case catch class const continue def default
  del dict elif else enum except export extends false final finally float fn for from func function if impl
  implements import in instanceof int interface is isinstance lambda len let list mut new nil not null number of
  or package pass print private protected pub public raise range readonly require return self static str string
  struct super switch the this throw true try type typeof undefined use var void while with yield`.split(
    /\s+/,
  ),
);

export const wordsIn = (text: string): string[] => text.match(identifier) ?? [];

export const namesIn = (text: string): string[] =>
  wordsIn(text).filter((word) => word.length > 1 && !keywords.has(word));

/** The lower-case parts of `parseHTTPHeader` or `parse_http_header`. */
export const partsOf = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? []).map((part) => part.toLowerCase());

export function countEach(words: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
