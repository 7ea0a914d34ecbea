import { distance } from "fastest-levenshtein";

const letters = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "");
const sorted = (text: string): string => [...text].sort().join("");

/** Case and separators are free, and swapped letters count as one slip. */
function slips(typed: string, name: string): number {
  const edits = distance(letters(typed), letters(name));
  return edits === 2 && sorted(letters(typed)) === sorted(letters(name)) ? 1 : edits;
}

/** The name that `typed` is probably a misspelling of. A longer name allows more slips. */
export function nearestName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  return names
    .filter((name) => slips(typed, name) <= Math.max(1, Math.floor(name.length / 4)))
    .sort((a, b) => slips(typed, a) - slips(typed, b))[0];
}

/** A sentence to append to a message, or nothing. */
export function suggest(typed: string, names: readonly string[]): string {
  const nearest = nearestName(typed, names);
  return nearest ? ` Did you mean ${nearest}?` : "";
}
