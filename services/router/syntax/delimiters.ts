import { indentWidth } from "#proto/endings/lines";
import type { Language } from "#proto/languages/language";
import { lexiconOf } from "./lexicon.ts";

/** A bracket, string or comment that has been opened. */
export type Opener = {
  kind: "bracket" | "string" | "comment";
  /** A line break for a line comment. */
  closer: string;
  /** The indentation of the statement that opened it. */
  indent: number;
  /** Its offset in the scanned text. Negative if it was open before that text. */
  at: number;
};

export type Closing = {
  at: number;
  closer: string;
  /** Undefined when the closer matches nothing that is open. */
  opener: Opener | undefined;
};

export type Delimiters = { open: Opener[]; closings: Closing[] };

const bracketClosers: Record<string, string> = { "(": ")", "[": "]", "{": "}", "${": "}" };

/**
 * Follows brackets, strings and comments through `text`, starting with `before` open. Unlike a parser it is
 * indifferent to unfinished code and serves every language.
 */
export function scanDelimiters(text: string, language: Language, before: readonly Opener[] = []): Delimiters {
  const lexicon = lexiconOf(language);
  const open = before.map((opener) => ({ ...opener, at: opener.at < 0 ? opener.at : -1 }));
  const closings: Closing[] = [];
  let indent = indentWidth(text);

  for (let from = 0; ; ) {
    const inner = open.at(-1);
    const inText = inner !== undefined && inner.kind !== "bracket";
    const pattern = inText ? lexicon.within(inner) : lexicon.code;
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (!match) return { open, closings };
    const { 0: token, index: at } = match;
    from = at + token.length;

    if (token[0] === "\n") {
      indent = indentWidth(token.slice(1));
      if (inText) open.pop();
    } else if (token === inner?.closer) {
      closings.push({ at, closer: token, opener: open.pop() });
      // The brace after a header of several lines belongs to the header's first line.
      indent = Math.min(indent, inner.indent);
    } else if (token === ")" || token === "]" || token === "}") {
      closings.push({ at, closer: token, opener: undefined });
    } else if (bracketClosers[token]) {
      open.push({ kind: "bracket", closer: bracketClosers[token], indent, at });
    } else if (!inText) {
      const opened = lexicon.openers.get(token);
      if (opened) open.push({ ...opened, indent, at });
    }
  }
}
