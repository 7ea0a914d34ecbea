import { z } from "zod";

const Words = z.array(z.string());

/** The block that an answer fills. Widths are in columns, as `indentWidth` counts them. */
export const Scope = z.object({
  /** The indentation of the block's header. A line no deeper than this leaves the block. */
  indent: z.number(),
  /** False while the header is still to come, as at the top level: lines beside it pass until one is deeper. */
  entered: z.boolean(),
  /** The line that closes the block is after the cursor already, so the answer must not bring its own. */
  closed: z.boolean(),
  /** Words that carry the statement on at the header's depth, such as `else`. */
  continuations: Words,
  /** Words that close a block, such as `end`. Brackets always do. */
  closers: Words,
  /** Starts of lines whose indentation means nothing, such as `#endif`. */
  margins: Words,
  /** Quotes of strings that may span lines, and the one that is open at the cursor. */
  longQuotes: Words,
  openQuote: z.string().optional(),
});
export type Scope = z.infer<typeof Scope>;

/** What an answer is compared with. Each is optional, and without it that comparison is not made. */
export const Surroundings = z.object({
  /** The cursor's line, up to the cursor. */
  lineStart: z.string().optional(),
  /** Code after the cursor on its line. */
  lineRest: z.string().optional(),
  /** The first lines below the cursor that are not blank. */
  nextLines: Words.optional(),
  /** Strings in the user's file that look like a model's markers, and so are ordinary text. */
  ownMarkers: Words.optional(),
});
export type Surroundings = z.infer<typeof Surroundings>;

const LineStop = Surroundings.extend({
  kind: z.literal("line"),
  /** How many line breaks may come before the answer's first word. Default: none for a line, two for a block. */
  leadingBreaks: z.number().optional(),
});
const BlockStop = LineStop.extend({ kind: z.literal("block"), scope: Scope });
export type TextStop = z.infer<typeof LineStop | typeof BlockStop>;

const most = { maxTokens: z.int().min(0) };

/** When a pool stops generating. It is data, because the router, which knows the syntax, may be elsewhere. */
export const StopRule = z.discriminatedUnion("kind", [
  LineStop.extend(most),
  BlockStop.extend(most),
  /** Exactly `maxTokens` tokens, with end tokens banned. Zero only fills the cache. */
  z.object({ kind: z.literal("count"), ...most }),
]);
export type StopRule = z.infer<typeof StopRule>;
