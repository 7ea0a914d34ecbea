import { distance } from "fastest-levenshtein";
import type { Definition } from "#proto/repositories";
import { type DefinitionCandidate, offer } from "../candidate.ts";
import type { Cursor } from "../cursor.ts";
import { namesIn, partsOf } from "../names.ts";
import type { Scope } from "../scope/scope.ts";

const most = { guesses: 3, definitions: 60 };
const least = { chars: 5, likeness: 0.6 };
const stemChars = 4;
const value = 0.6;

/** From 0 to 1, by spelling or by the parts in common, whichever is more. */
function likeness(guess: string, name: string): number {
  const spelling =
    1 - distance(guess.toLowerCase(), name.toLowerCase()) / Math.max(guess.length, name.length);
  const [guessed, real] = [new Set(partsOf(guess)), new Set(partsOf(name))];
  const shared = [...guessed].filter((part) => real.has(part)).length;
  return Math.max(spelling, shared > 1 ? (2 * shared) / (guessed.size + real.size) : 0);
}

/** Real names near those that an answer made up. `likely` are the definitions already thought to fit here. */
export async function findNearGuesses(
  answer: string,
  cursor: Cursor,
  scope: Scope,
  likely: Definition[],
): Promise<DefinitionCandidate[]> {
  const code = (cursor.typed + answer).replace(/(["'`]).*?(?:\1|$)/gm, "");
  const guesses = [...new Set(namesIn(code))].filter(
    (name) => name.length >= least.chars && !cursor.uses.has(name),
  );
  const candidates: DefinitionCandidate[] = [];
  for (const guess of guesses.slice(0, most.guesses)) {
    const [real] = await scope.findDefinitions({ names: [guess], limit: 1 });
    if (real) continue;
    const typed = code.startsWith(guess) ? cursor.typed : "";
    const startingWith = guess.slice(0, Math.max(stemChars, typed.length));
    const alike = await scope.findDefinitions({ startingWith, limit: most.definitions });
    const [nearest] = [...likely, ...alike]
      .filter(({ name, path }) => name.startsWith(typed) && scope.speaksLike(path))
      .map((definition) => offer(definition, likeness(guess, definition.name)))
      .sort((a, b) => b.value - a.value);
    if (nearest && nearest.value >= least.likeness && !cursor.shownNames.has(nearest.definition.name))
      candidates.push(offer(nearest.definition, value * nearest.value ** 2));
  }
  return candidates;
}
