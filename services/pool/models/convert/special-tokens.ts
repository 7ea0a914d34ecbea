import { join } from "node:path";
import { z } from "zod";
import type { Metadata } from "../gguf/writer.ts";
import type { ModelConfig } from "./config.ts";
import { readJsonFile, readTextFile } from "./json-file.ts";
import type { TokenizerFile } from "./tokenizer-file.ts";

const Token = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .nullish();

const Settings = z.object({
  bos_token: Token,
  eos_token: Token,
  unk_token: Token,
  pad_token: Token,
  add_bos_token: z.boolean().nullish(),
  chat_template: z
    .union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))])
    .nullish(),
});

export async function describeSpecialTokens(
  folder: string,
  config: ModelConfig,
  file: TokenizerFile,
  tokens: string[],
): Promise<Metadata> {
  const settings = {
    ...(await readJsonFile(join(folder, "special_tokens_map.json"), Settings)),
    ...(await readJsonFile(join(folder, "tokenizer_config.json"), Settings)),
  };
  const ids = (text: string | null | undefined, configured?: number | number[] | null): { u32: number }[] =>
    [...new Set([text ? tokens.indexOf(text) : -1, configured ?? []].flat())]
      .filter((id) => id >= 0 && id < tokens.length)
      .map((u32) => ({ u32 }));

  const leading = file.post_processor.find((step) => step.single)?.single?.[0]?.SpecialToken?.id;
  const [start] = ids(settings.bos_token ?? leading, config.bos_token_id);
  const [end] = ids(settings.eos_token, config.eos_token_id);
  const template = settings.chat_template ?? undefined;
  return {
    // Left out, the start token would default to id 11, an ordinary token.
    "tokenizer.ggml.bos_token_id": start ?? end,
    "tokenizer.ggml.eos_token_id": end,
    "tokenizer.ggml.unknown_token_id": ids(settings.unk_token ?? file.model.unk_token)[0],
    "tokenizer.ggml.padding_token_id": ids(settings.pad_token)[0],
    "tokenizer.ggml.add_bos_token": start !== undefined && (settings.add_bos_token ?? leading !== undefined),
    // An end token after the prompt is a setting for training, and would end every completion before it began.
    "tokenizer.ggml.add_eos_token": false,
    "tokenizer.chat_template":
      (await readTextFile(join(folder, "chat_template.jinja")))?.replaceAll("\r\n", "\n") ??
      (Array.isArray(template) ? template.find(({ name }) => name === "default")?.template : template),
  };
}
