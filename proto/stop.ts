/** The block that an answer fills. Widths are in columns, as `indentWidth` counts them. */
export type Scope = {
  /** The indentation of the block's header. A line no deeper than this leaves the block. */
  indent: number;
  /** False while the header is still to come, as at the top level: lines beside it pass until one is deeper. */
  entered: boolean;
  /** The line that closes the block is after the cursor already, so the answer must not bring its own. */
  closed: boolean;
  /** Words that carry the statement on at the header's depth, such as `else`. */
  continuations: string[];
  /** Words that close a block, such as `end`. Brackets always do. */
  closers: string[];
  /** Starts of lines whose indentation means nothing, such as `#endif`. */
  margins: string[];
  /** Quotes of strings that may span lines, and the one that is open at the cursor. */
  longQuotes: string[];
  openQuote?: string | undefined;
};

/** What an answer is compared with. Each is optional, and without it that comparison is not made. */
export type Surroundings = {
  /** The cursor's line, up to the cursor. */
  lineStart?: string;
  /** Code after the cursor on its line. */
  lineRest?: string;
  /** The first lines below the cursor that are not blank. */
  nextLines?: string[];
  /** Strings in the user's file that look like a model's markers, and so are ordinary text. */
  ownMarkers?: string[];
};

export type TextStop = Surroundings & {
  /** How many line breaks may come before the answer's first word. Default: none for a line, two for a block. */
  leadingBreaks?: number;
} & ({ kind: "line" } | { kind: "block"; scope: Scope });

/** When a pool stops generating. It is data, because the router, which knows the syntax, may be elsewhere. */
export type StopRule = { maxTokens: number } & (
  | TextStop
  /** Exactly `maxTokens` tokens, with end tokens banned. Zero only fills the cache. */
  | { kind: "count" }
);
