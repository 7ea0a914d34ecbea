import { limits } from "#proto/limits";
import { countLines, findOverlap } from "./edit.ts";

/**
 * Puts back the lines that a plugin's sliding window has dropped. Without them the prompt would start at
 * another line after each Enter, and none of its cache would apply.
 */
export class RestoredWindow {
  #prefix = "";
  #sentLines = 0;

  restore(sent: string): string {
    const lines = countLines(sent);
    // A sliding window keeps its height. A prefix that lost its first lines and shrank had them deleted.
    const start = lines >= this.#sentLines ? (findOverlap(this.#prefix, sent) ?? 0) : 0;
    const whole = this.#prefix.slice(0, start) + sent;
    const excess = whole.length - limits.prefixChars;
    this.#prefix =
      excess > 0 ? whole.slice(Math.min(start, whole.indexOf("\n", excess) + 1 || start)) : whole;
    this.#sentLines = lines;
    return this.#prefix;
  }
}
