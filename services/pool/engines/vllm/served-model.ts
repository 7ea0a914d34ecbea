import { z } from "zod";
import { TandemError } from "#proto/errors";
import type { VllmClient } from "./client.ts";
import { unlessRefused } from "./faults.ts";

/** The release whose source this engine was written against. */
export const pinnedVersion = "0.35.0";

/** It reaches logs and terminals. */
const Name = z.string().regex(/^\P{C}{1,512}$/u);

const Card = z.object({
  id: Name,
  root: Name.nullish(),
  parent: Name.nullish(),
  max_model_len: z.int().positive().nullish(),
});

/** `root` is what vLLM loaded the base model from: a name on the hub, or a path on its own machine. */
export type ServedModel = { name: string; root: string; contextTokens: number };

export type Endpoint = { client: VllmClient; model: ServedModel };

export async function findModel(
  client: VllmClient,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<ServedModel> {
  const { data } = await client.json("/v1/models", undefined, z.object({ data: z.array(Card) }), signal);
  // Several names for one base model are no choice, and an adapter is used only when it is named.
  const bases = data.filter(({ parent }) => !parent);
  const alike = new Set(bases.map(({ id, root }) => root ?? id)).size === 1;
  const card = wanted === undefined ? alike && bases[0] : data.find(({ id }) => id === wanted);
  if (!card) {
    const served = data.map(({ id }) => id).join(", ") || "nothing";
    const instead = wanted === undefined ? "" : `, not ${wanted}`;
    throw new TandemError(
      "model-missing",
      `${client.url} serves ${served}${instead}. Choose with --vllm-model.`,
    );
  }
  const { id, root, max_model_len } = data.find(({ id }) => id === card.parent) ?? card;
  if (!max_model_len)
    throw new TandemError(
      "model-unsupported",
      `${client.url} gives no max_model_len, so it is not a vLLM server.`,
    );
  return { name: card.id, root: root ?? id, contextTokens: max_model_len };
}

export async function readVersion(client: VllmClient, signal: AbortSignal): Promise<string> {
  const reply = await unlessRefused(client.json("/version", undefined, z.object({ version: Name }), signal));
  return reply?.version ?? "unknown";
}
