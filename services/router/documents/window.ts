import { limits } from "#proto/limits";
import { countLines, findOverlap } from "./edit.ts";

/** Tabby's 20 lines are the smallest window that a plugin sends by default. */
const leastWindowLines = 10;

/**
 * Puts back the lines that a plugin's sliding window has dropped. Without them the prompt would start at
 * another line after each Enter, and none of its cache would apply.
 */
export class RestoredWindow {
  #prefix = "";
  #sentLines = 0;

  restore(sent: string): string {
    const lines = countLines(sent);
    // A sliding window keeps its height. Any other prefix that lost its first lines had them deleted.
    const start =
      lines === this.#sentLines && lines >= leastWindowLines ? (findOverlap(this.#prefix, sent) ?? 0) : 0;
    const whole = this.#prefix.slice(0, start) + sent;
    const excess = whole.length - limits.prefixChars;
    this.#prefix =
      excess > 0 ? whole.slice(Math.min(start, whole.indexOf("\n", excess) + 1 || start)) : whole;
    this.#sentLines = lines;
    return this.#prefix;
  }
}
