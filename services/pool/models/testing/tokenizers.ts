const printable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
const bytes = Array.from({ length: 256 }, (_, byte) => byte);
const unprintable = bytes.filter((byte) => !printable(byte));

function tokenizer(pieces: string[], merges: string[], added: [content: string, special: boolean][]) {
  const texts = [...pieces, ...merges.map((merge) => merge.replace(" ", "")).toSorted()];
  return {
    added_tokens: added.map(([content, special], index) => ({ id: texts.length + index, content, special })),
    model: { type: "BPE", vocab: Object.fromEntries(texts.map((text, id) => [text, id])), merges },
  };
}

export const qwenSplit =
  "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+";

/** Ids 0 to 255 are the bytes, 256 to 259 are `bc`, `de`, `def` and ` x`, and the added tokens start at 260. */
export function byteLevelTokenizer(split = qwenSplit) {
  const alphabet = bytes.map((byte) =>
    String.fromCodePoint(printable(byte) ? byte : 256 + unprintable.indexOf(byte)),
  );
  return {
    ...tokenizer(
      alphabet,
      ["d e", "de f", "Ġ x", "b c"],
      [
        ["<|endoftext|>", true],
        ["<|fim_prefix|>", false],
        ["<|fim_middle|>", false],
        ["<|fim_suffix|>", false],
        ["<tool>", false],
      ],
    ),
    pre_tokenizer: {
      type: "Sequence",
      pretokenizers: [
        { type: "Split", pattern: { Regex: split } },
        { type: "ByteLevel", use_regex: false },
      ],
    },
  };
}

/** As Llama 2's: three special tokens, then the bytes. `bc` is merged before `ab`, though its id is higher. */
export function sentencePieceTokenizer() {
  const specials = ["<unk>", "<s>", "</s>"];
  const fallback = bytes.map((byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const { model } = tokenizer([...specials, ...fallback, "▁", "a", "b", "c"], ["b c", "a b", "▁ a"], []);
  return {
    added_tokens: specials.map((content, id) => ({ id, content, special: true })),
    normalizer: { type: "Sequence", normalizers: [{ type: "Prepend" }, { type: "Replace" }] },
    post_processor: {
      type: "TemplateProcessing",
      single: [{ SpecialToken: { id: "<s>" } }, { Sequence: { id: "A" } }],
    },
    model: { ...model, byte_fallback: true, unk_token: "<unk>" },
  };
}
