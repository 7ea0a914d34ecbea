import type { Suggestion } from "./suggestion.ts";

/** A rejection waits until a request has been answered for it. Each statement gets one such request. */
export class Rejection {
  #waiting: { statement: string; suggestion: Suggestion } | undefined;
  #spentIn: string | undefined;

  raise(statement: string, suggestion: Suggestion): void {
    if (statement !== this.#spentIn) this.#waiting = { statement, suggestion };
  }

  /** A client may report meanwhile that the suggestion was accepted after all. */
  waitsIn(statement: string): boolean {
    return this.#waiting?.statement === statement && this.#waiting.suggestion.refused;
  }

  spend(statement: string): void {
    this.#spentIn = statement;
    this.drop();
  }

  drop(): void {
    this.#waiting = undefined;
  }
}
