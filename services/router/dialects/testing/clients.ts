import { constructLlmApi } from "@continuedev/openai-adapters";
import { Mistral } from "@mistralai/mistralai";
import { Ollama } from "ollama";
import OpenAI from "openai";

/** Puts a cursor to the server at `url` through one real client, and returns the text that it would insert. */
export type Client = (url: string, prefix: string, suffix: string, key?: string) => Promise<string>;

const model = "tandem";
const starCoder = (prefix: string, suffix: string): string =>
  `<fim_prefix>${prefix}<fim_suffix>${suffix}<fim_middle>`;

export const continueStops = [
  "<fim_prefix>",
  "<fim_suffix>",
  "<fim_middle>",
  "<file_sep>",
  "<|endoftext|>",
  "</fim_middle>",
  "</code>",
  "/src/",
  "#- coding: utf-8",
  "```",
];

async function join<Chunk>(chunks: AsyncIterable<Chunk>, textOf: (chunk: Chunk) => unknown): Promise<string> {
  let text = "";
  for await (const chunk of chunks) text += textOf(chunk);
  return text;
}

export const openAi = (url: string, apiKey = "none"): OpenAI => new OpenAI({ baseURL: `${url}/v1`, apiKey });
export const ollama = (host: string, key = "none"): Ollama =>
  new Ollama({ host, headers: { Authorization: `Bearer ${key}` } });
const mistral = (serverURL: string, apiKey = "none"): Mistral => new Mistral({ serverURL, apiKey });

function continueApi(url: string, apiKey = "none") {
  const api = constructLlmApi({ provider: "openai", apiBase: `${url}/v1/`, apiKey });
  if (!api) throw new Error("Continue has no adapter for OpenAI.");
  return api;
}

export const clients: Record<string, Client> = {
  openai: async (url, prompt, suffix, key) =>
    `${(await openAi(url, key).completions.create({ model, prompt, suffix })).choices[0]?.text}`,
  "openai, streamed": async (url, prompt, suffix, key) =>
    join(
      await openAi(url, key).completions.create({ model, prompt, suffix, stream: true }),
      (chunk) => chunk.choices[0]?.text,
    ),
  mistral: async (url, prompt, suffix, key) =>
    `${(await mistral(url, key).fim.complete({ model, prompt, suffix })).choices[0]?.message?.content}`,
  "mistral, streamed": async (url, prompt, suffix, key) =>
    join(
      await mistral(url, key).fim.stream({ model, prompt, suffix }),
      ({ data }) => data.choices[0]?.delta.content,
    ),
  ollama: async (url, prompt, suffix, key) =>
    (await ollama(url, key).generate({ model, prompt, suffix })).response,
  "ollama, streamed and rendered": async (url, prefix, suffix, key) =>
    join(
      await ollama(url, key).generate({ model, prompt: starCoder(prefix, suffix), raw: true, stream: true }),
      (part) => part.response,
    ),
  "Continue, rendered": (url, prefix, suffix, key) => {
    const body = {
      model,
      prompt: starCoder(prefix, suffix),
      max_tokens: 4096,
      stop: continueStops,
      stream: true as const,
    };
    return join(
      continueApi(url, key).completionStream(body, new AbortController().signal),
      (chunk) => chunk.choices[0]?.text,
    );
  },
  "Continue, FIM": (url, prompt, suffix, key) => {
    const body = { model, prompt, suffix, max_tokens: 4096, stop: continueStops, stream: true as const };
    return join(
      continueApi(url, key).fimStream(body, new AbortController().signal),
      (chunk) => chunk.choices[0]?.delta.content,
    );
  },
};
