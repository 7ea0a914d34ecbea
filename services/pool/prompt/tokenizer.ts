import { type Bytes, fromBytes, type Vocabulary } from "../engines/engine.ts";
import { TokenIndex } from "../healing/token-index.ts";

/** A vocabulary made safe for users' text: nothing in the text can become a marker. */
export class Tokenizer {
  /** Empty for every token that ends an answer. */
  readonly pieces: readonly Bytes[];
  readonly specialNames: ReadonlyMap<number, string>;
  readonly index: TokenIndex;
  readonly leadingSpace: boolean;
  readonly #vocabulary: Vocabulary;

  /** `markers` are treated as control tokens even where the model's file calls them ordinary. */
  constructor(vocabulary: Vocabulary, markers: readonly number[] = []) {
    const pieces = [...vocabulary.pieces];
    const specialNames = new Map(vocabulary.specialNames);
    for (const id of markers) {
      if (!specialNames.has(id)) specialNames.set(id, fromBytes(pieces[id] ?? ""));
      pieces[id] = "";
    }
    this.pieces = pieces;
    this.specialNames = specialNames;
    this.index = new TokenIndex(pieces);
    this.leadingSpace = vocabulary.leadingSpace;
    this.#vocabulary = vocabulary;
  }

  encode(text: string): number[] {
    const tokens = this.#vocabulary.encode(text);
    if (tokens.every((id) => this.pieces[id])) return tokens;
    return tokens.flatMap((id) => (this.pieces[id] ? id : this.#spellOut(id, text)));
  }

  /** The tokens as text, with markers by name. */
  describe(tokens: readonly number[]): string {
    const names = this.specialNames;
    const bytes = tokens.map((id) =>
      Buffer.from(names.get(id) ?? this.pieces[id] ?? "", names.has(id) ? "utf8" : "latin1"),
    );
    return Buffer.concat(bytes).toString();
  }

  /** libllama finds user-defined tokens in text even with special tokens off. Neither half of one is a marker. */
  #spellOut(id: number, text: string): number[] {
    const name = this.specialNames.get(id) ?? "";
    // SentencePiece names a space "▁". A name that is not in the text at all is the unknown token.
    const characters = [...([name, name.replaceAll("▁", " ")].find((form) => text.includes(form)) ?? "")];
    if (characters.length < 2) return [];
    const half = characters.length >> 1;
    return [characters.slice(0, half), characters.slice(half)].flatMap((part) => this.encode(part.join("")));
  }
}
