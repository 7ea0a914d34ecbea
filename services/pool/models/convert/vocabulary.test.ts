import { gguf } from "@huggingface/gguf";
import { expect, test } from "vitest";
import { converted } from "../testing/converted.ts";
import { openInLibllama } from "../testing/libllama.ts";
import { type Recipe, randomModel } from "../testing/random-model.ts";
import { byteLevelTokenizer, qwenSplit, sentencePieceTokenizer } from "../testing/tokenizers.ts";

async function metadataOf(recipe: Recipe, extraFiles = {}): Promise<Record<string, unknown>> {
  const path = await converted({ files: { ...randomModel(recipe).files, ...extraFiles } });
  return (await gguf(path, { allowLocalFile: true })).metadata as Record<string, unknown>;
}

test("a byte-level vocabulary merges, knows its markers, and adds no start token", async () => {
  const { tokenize } = openInLibllama(await converted(randomModel({ architecture: "qwen2" })));
  expect(tokenize("<|fim_prefix|>def xé<tool>")).toEqual([261, 258, 259, 0xc3, 0xa9, 264]);
});

test("a SentencePiece vocabulary merges by rank, falls back to bytes, and adds a start token and a space", async () => {
  const tokenizer = sentencePieceTokenizer();
  const { tokenize } = openInLibllama(await converted(randomModel({ tokenizer, tokenizerConfig: {} })));
  expect(tokenize("abc\n")).toEqual(["<s>", "▁a", "bc", "<0x0A>"].map((text) => tokenizer.model.vocab[text]));
});

test("markers are control tokens, and embeddings beyond the last token are unused", async () => {
  const metadata = await metadataOf({ architecture: "qwen2" });
  const slice = (key: string) => (metadata[`tokenizer.ggml.${key}`] as unknown[]).slice(259, 266);
  expect(slice("tokens")).toEqual([
    "Ġx",
    "<|endoftext|>",
    "<|fim_prefix|>",
    "<|fim_middle|>",
    "<|fim_suffix|>",
    "<tool>",
    "[PAD265]",
  ]);
  expect(slice("token_type")).toEqual([1, 3, 3, 3, 3, 4, 5]);
  expect(metadata["tokenizer.ggml.tokens"]).toHaveLength(288);
});

const sequence = (...pretokenizers: object[]) => ({ type: "Sequence", pretokenizers });
test.each([
  ["qwen2", byteLevelTokenizer().pre_tokenizer],
  ["llama-bpe", byteLevelTokenizer(qwenSplit.replace("|\\p{N}|", "|\\p{N}{1,3}|")).pre_tokenizer],
  ["smollm", sequence({ type: "Digits", individual_digits: true }, { type: "ByteLevel", use_regex: true })],
  ["gpt-2", { type: "ByteLevel" }],
])("recognises the %s pre-tokenizer", async (name, pre_tokenizer) => {
  const metadata = await metadataOf({ tokenizer: { ...byteLevelTokenizer(), pre_tokenizer } });
  expect(metadata["tokenizer.ggml.pre"]).toBe(name);
});

test("merges may be pairs", async () => {
  const tokenizer = byteLevelTokenizer();
  const model = { ...tokenizer.model, merges: tokenizer.model.merges.map((merge) => merge.split(" ")) };
  const metadata = await metadataOf({ tokenizer: { ...tokenizer, model } });
  expect(metadata["tokenizer.ggml.merges"]).toEqual(["d e", "de f", "Ġ x", "b c"]);
});

test("special tokens come from the tokenizer's settings, and then from config.json", async () => {
  const metadata = await metadataOf({
    config: { bos_token_id: 1, eos_token_id: [262, 263] },
    tokenizerConfig: { bos_token: { content: "<|endoftext|>" }, pad_token: "<tool>", add_bos_token: true },
  });
  expect(metadata).toMatchObject({
    "tokenizer.ggml.bos_token_id": 260,
    "tokenizer.ggml.eos_token_id": 262,
    "tokenizer.ggml.padding_token_id": 264,
    "tokenizer.ggml.add_bos_token": true,
  });
});

test.each([
  ["a string", { chat_template: "plain" }, {}, "plain"],
  [
    "a list",
    {
      chat_template: [
        { name: "tools", template: "t" },
        { name: "default", template: "d" },
      ],
    },
    {},
    "d",
  ],
  ["a file", { chat_template: "old" }, { "chat_template.jinja": Buffer.from("a\r\nb") }, "a\nb"],
])("keeps a chat template given as %s", async (_, tokenizerConfig, files, template) => {
  expect((await metadataOf({ tokenizerConfig }, files))["tokenizer.chat_template"]).toBe(template);
});
