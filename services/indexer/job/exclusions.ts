import { findLanguage } from "#proto/languages/language";
import type { Entry } from "../sources/source.ts";

/** As a job and a manifest have them. */
export type Excluded = { exclude: string[]; excludeLanguages?: string[] | undefined };

const keyOf = ({ exclude, excludeLanguages = [] }: Excluded): string =>
  JSON.stringify([exclude, excludeLanguages]);

export const excludesSame = (a: Excluded, b: Excluded): boolean => keyOf(a) === keyOf(b);

/** Whether what was made under `made` surely holds nothing that `wanted` keeps out. A negation leaves that unsure. */
export function isAsStrict(made: Excluded, wanted: Excluded): boolean {
  if (!(wanted.excludeLanguages ?? []).every((name) => made.excludeLanguages?.includes(name))) return false;
  if (JSON.stringify(made.exclude) === JSON.stringify(wanted.exclude)) return true;
  const hasNegation = made.exclude.some((pattern) => /^!/m.test(pattern));
  return !hasNegation && wanted.exclude.every((pattern) => made.exclude.includes(pattern));
}

/** A name is an editor's for the language, or else an extension. */
export function dropLanguages(entries: Entry[], names: string[] = []): Entry[] {
  if (names.length === 0) return entries;
  const unknown = findLanguage(undefined, undefined).id;
  const ids = new Set(names.map((name) => findLanguage(name, undefined).id).filter((id) => id !== unknown));
  const endings = names.map((name) => `.${name.toLowerCase()}`);
  return entries.filter(({ path }) => {
    // With a folder before it, no name is taken for a URI.
    const file = `/${path.toLowerCase()}`;
    const { id } = findLanguage(undefined, file);
    return !ids.has(id) && !ids.has(id.replace(/react$/, "")) && !endings.some((end) => file.endsWith(end));
  });
}
