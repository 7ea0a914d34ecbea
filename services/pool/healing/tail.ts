import type { Bytes } from "../engines/engine.ts";
import type { TokenIndex } from "./token-index.ts";

/** `kept` tokens stay in the prompt. The model must reproduce `tail`, the bytes of the others. */
export type Healed = { kept: number; tail: Bytes };

/**
 * Backs off to before the earliest byte at which a token could start and still run past the cursor. That
 * byte may lie inside a token: more text can change how the text before it is split.
 */
export function healTail(tokens: readonly number[], pieces: readonly Bytes[], index: TokenIndex): Healed {
  let healed: Healed = { kept: tokens.length, tail: "" };
  let tail = "";
  for (let kept = tokens.length - 1; kept >= 0 && tail.length < index.longestPiece; kept--) {
    const piece = pieces[tokens[kept] ?? -1];
    if (!piece) break;
    tail = piece + tail;
    for (let offset = 0; offset < piece.length && healed.kept > kept; offset++) {
      if (index.continues(tail.slice(offset))) healed = { kept, tail };
    }
  }
  return healed;
}
