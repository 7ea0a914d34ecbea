import type { Language } from "#proto/languages/language";

type Enclosure = { kind: "bracket" | "string" | "comment"; closer: string };

/** The patterns that find a language's next delimiter. What they match beyond delimiters is to be skipped. */
export type Lexicon = {
  code: RegExp;
  within(enclosure: Enclosure): RegExp;
  /** What each quote and comment sign opens. */
  openers: ReadonlyMap<string, Enclosure>;
};

const lineBreak = "\\n[ \\t]*";
const characterLiteral = /'(?:\\.|[^\\'\n])'/.source;
const regularExpression =
  /\/(?<=(?:[(,=:[!&|?]|return) ?\/)(?![/*])(?:\\.|\[(?:\\.|[^\\\]\n]){0,80}\]|[^\\/[\n]){1,200}\//.source;
/** An apostrophe after a word is prose, unless the word is a string's prefix, as in `f'…'`. */
const singleQuote = /'(?:(?<!\w')|(?<=\b[bfruBFRUL]{1,2}'))/.source;

const lexicons = new WeakMap<Language, Lexicon>();

export function lexiconOf(language: Language): Lexicon {
  const lexicon = lexicons.get(language) ?? buildLexicon(language);
  lexicons.set(language, lexicon);
  return lexicon;
}

function buildLexicon(language: Language): Lexicon {
  const openers = new Map<string, Enclosure>();
  const { blockComment, lineComment, longQuotes, quotes, scriptLiterals, prose } = language;
  if (blockComment) openers.set(blockComment[0], { kind: "comment", closer: blockComment[1] });
  const lineComments = lineComment ? [lineComment] : language.id === "unknown" ? ["// ", "# "] : [];
  for (const sign of lineComments) openers.set(sign, { kind: "comment", closer: "\n" });
  for (const quote of [...longQuotes, ...quotes]) openers.set(quote, { kind: "string", closer: quote });

  const code = [lineBreak, ...[...openers.keys()].map(openerPattern), "[()[\\]{}]"];
  if (scriptLiterals) code.push(regularExpression);
  if (!quotes.includes("'") && !prose) code.push(characterLiteral);

  const patterns = new Map<string, RegExp>();
  function within({ kind, closer }: Enclosure): RegExp {
    const known = patterns.get(closer);
    if (known) return known;
    const ends = [closer === "\n" ? lineBreak : literally(closer)];
    // Go's backquoted strings have no escapes.
    if (kind === "string" && (closer !== "`" || scriptLiterals)) ends.push("\\\\[^]");
    if (quotes.includes(closer)) ends.push(lineBreak);
    if (closer === "`" && scriptLiterals) ends.push("\\$\\{");
    const pattern = new RegExp(ends.join("|"), "g");
    patterns.set(closer, pattern);
    return pattern;
  }
  return { code: new RegExp(code.join("|"), "g"), within, openers };
}

function openerPattern(opener: string): string {
  if (opener === "'") return singleQuote;
  // `$#`, `${#list}` and `url#fragment` start no comment.
  return opener === "#" ? "#(?<![\\w${]#)" : literally(opener);
}

const literally = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");
