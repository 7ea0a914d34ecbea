import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { TandemError } from "#proto/errors";
import type { Vocabulary } from "../engine.ts";
import { unlessRefused } from "./faults.ts";
import type { Endpoint } from "./served-model.ts";
import type { LoadedTokenizer } from "./vocabulary.ts";

/** Where vocabularies with the same tokens can still split differently: digits, contractions, spaces and scripts. */
const samples = [
  "def area(radius_mm):\n    return 3.14159 * radius_mm**2  # it's 1234567 or 0x1F\n\n\n",
  "for (let i = 0; i < items.length; i++) {\n\t\tawait queue.push({ ...items[i], 'DON'T': `#1` });\r\n}",
  'SELECT a.id,\n        b.name   FROM t WHERE x>=10;  \n \n<div className="row">&nbsp;</div>',
  'naïve = "Größe привет 你好，世界 こんにちは 🙂"',
];
/** Under any --max-tokenize-tokens that leaves room for a prompt. */
const batchTokens = 2048;

/** The vocabulary, once the server has shown that it gives each id the same meaning and splits text the same way. */
export async function verifyTokenizer(
  { client, model }: Endpoint,
  tokenizer: LoadedTokenizer,
  signal: AbortSignal,
): Promise<Vocabulary> {
  const { pieces, specialNames } = tokenizer.vocabulary;
  const mismatch = (how: string): TandemError =>
    new TandemError(
      "model-unsupported",
      `${tokenizer.path} is not the tokenizer of ${model.name}: ${how}. Name the server's own with --vllm-tokenizer.`,
    );
  const tokenize = async (prompt: string, add_special_tokens: boolean): Promise<number[]> => {
    const body = { model: model.name, prompt, add_special_tokens };
    const reply = await unlessRefused(
      client.json("/tokenize", body, z.object({ tokens: z.array(z.int()) }), signal),
    );
    if (reply) return reply.tokens;
    throw new TandemError(
      "model-unsupported",
      `${client.url} refuses /tokenize, so no tokenizer can be verified. Start vLLM without --skip-tokenizer-init and --tokens-only, and let a proxy pass /tokenize and /detokenize.`,
    );
  };
  const detokenize = async (tokens: number[]): Promise<string | undefined> => {
    const body = { model: model.name, tokens };
    return (await unlessRefused(client.json("/detokenize", body, z.object({ prompt: z.string() }), signal)))
      ?.prompt;
  };

  for (const sample of samples) {
    if (`${await tokenize(sample, false)}` !== `${tokenizer.encodeWhole(sample)}`)
      throw mismatch("the server splits text differently");
  }
  // JSON cannot carry a part of a character.
  const whole = [...pieces.keys()].filter((id) => pieces[id] && isUtf8(Buffer.from(pieces[id], "latin1")));
  for (const tokens of batches(whole)) {
    const text = await detokenize(tokens);
    if (![false, true].some((tidy) => tokenizer.decode(tokens, tidy) === text))
      throw mismatch(`the server reads a token between ${tokens[0]} and ${tokens.at(-1)} differently`);
  }
  // Decoders differ in the spaces that they put round a marker.
  const bare = (text: string | undefined): string | undefined => text?.replace(/[\s▁]/g, "");
  for (const tokens of batches([...specialNames.keys()])) {
    if (bare(await detokenize(tokens)) !== bare(tokens.map((id) => specialNames.get(id)).join("")))
      throw mismatch("the server has other markers");
  }
  const [first = -1] = await tokenize("a", true);
  return { ...tokenizer.vocabulary, start: specialNames.has(first) ? first : undefined };
}

const batches = (tokens: number[]): number[][] =>
  Array.from({ length: Math.ceil(tokens.length / batchTokens) }, (_, i) =>
    tokens.slice(i * batchTokens, (i + 1) * batchTokens),
  );
