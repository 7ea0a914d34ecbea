import { toBytes, type Vocabulary } from "#services/pool/engines/engine";

const markers = ["endoftext", "fim_prefix", "fim_suffix", "fim_middle", "repo_name", "file_sep"];
export const [endToken, suffixToken, middleToken] = [0, 2, 3];

/** What answers are made of. Text is never split into them. */
export const words = ["total", "index", "buffer", "result", "offset", "length", "parent", "weight"];

const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
const letters = [..." abcdefghijklmnopqrstuvwxyz"];
const pairs = letters.flatMap((first) => letters.map((second) => first + second));
const pieces = [...markers.map(() => ""), ...bytes, ...pairs, "    ", ...words];

export const firstWordToken = pieces.length - words.length;
export const newlineToken = pieces.indexOf("\n");
const indentToken = pieces.indexOf("    ");

const pairTokens = new Uint16Array(1 << 16);
for (const pair of pairs) pairTokens[(pair.charCodeAt(0) << 8) | pair.charCodeAt(1)] = pieces.indexOf(pair);

/** Qwen's markers, every byte, pairs of small letters and an indent: about two characters of code a token. */
export const testVocabulary: Vocabulary = {
  pieces,
  specialNames: new Map(markers.map((name, id) => [id, `<|${name}|>`])),
  start: undefined,
  declaredMarkers: undefined,
  leadingSpace: false,
  encode(text) {
    const all = toBytes(text);
    const tokens: number[] = [];
    for (let at = 0; at < all.length; ) {
      const byte = all.charCodeAt(at);
      const pair = at + 1 < all.length ? pairTokens[(byte << 8) | all.charCodeAt(at + 1)] : 0;
      const token = byte === 32 && all.startsWith("    ", at) ? indentToken : pair || markers.length + byte;
      tokens.push(token);
      at += pieces[token]?.length ?? 1;
    }
    return tokens;
  },
};
