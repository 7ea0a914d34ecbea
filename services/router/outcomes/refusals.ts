import { beyondClosers, type Place } from "../documents/edit.ts";
import { statementOf } from "./statement.ts";
import type { Suggestion } from "./suggestion.ts";

const most = { suggestions: 16, lineChars: 200, aboveChars: 160, belowChars: 80 };

/** `line` runs from the start of the cursor's line to the end of the suggestion, between `above` and `below`. */
type Made = { above: string; line: string; below: string; statement: string; suggestion: Suggestion };

const belowOf = (place: Place): string => beyondClosers(place.suffix).slice(0, most.belowChars);

/** A document's latest suggestions and their places. Any may turn out refused, since feedback can come late. */
export class Refusals {
  readonly #made: Made[] = [];
  readonly #noticed = new WeakSet<Suggestion>();

  add(place: Place, text: string, suggestion: Suggestion): void {
    const { prefix } = place;
    const start = Math.max(prefix.lastIndexOf("\n") + 1, prefix.length - most.lineChars);
    const above = prefix.slice(Math.max(0, start - most.aboveChars), start);
    // Copied, because slices would keep each whole prefix in memory.
    const texts = structuredClone({ above, line: prefix.slice(start) + text, below: belowOf(place) });
    this.#made.push({ ...texts, statement: statementOf(prefix), suggestion });
    if (this.#made.length <= most.suggestions) return;
    const spare = this.#made.slice(0, -1).findIndex((made) => !made.suggestion.refused);
    this.#made.splice(Math.max(0, spare), 1);
  }

  /** What would have to be inserted here to arrive at each refused suggestion. */
  at(place: Place): string[] {
    return this.#made.flatMap((made) => (made.suggestion.refused && restOf(made, place)) || []);
  }

  /** The suggestion that a client has rejected since the last call, if the cursor is still at it. */
  takeReported(place: Place, statement: string): Suggestion | undefined {
    const reported = this.#made.filter(
      ({ suggestion }) => suggestion.explicit === "rejected" && !this.#noticed.has(suggestion),
    );
    for (const { suggestion } of reported) this.#noticed.add(suggestion);
    return reported.findLast((made) => made.statement === statement || restOf(made, place))?.suggestion;
  }
}

function restOf({ above, line, below }: Made, place: Place): string {
  const atTop = above.length < most.aboveChars;
  const start = atTop ? 0 : place.prefix.lastIndexOf(above);
  if (start < 0 || !place.prefix.startsWith(above, start) || belowOf(place) !== below) return "";
  const written = place.prefix.slice(start + above.length);
  return line.startsWith(written) ? line.slice(written.length) : "";
}
