import { z } from "zod";
import type { Choice } from "../../generation/choice.ts";
import type { CallContext, Progress } from "../../remote/engine.ts";
import { greedy, Usage } from "./completions.ts";
import type { Endpoint } from "./served-model.ts";

/** `/v1/completions` can score a prompt too, but then reads nothing from the prefix cache. */
const route = "/inference/v1/generate";

const Candidate = z.object({ token_id: z.int(), logprob: z.number() });
type Candidate = z.infer<typeof Candidate>;

const Row = z
  .record(z.string().regex(/^\d+$/), z.object({ logprob: z.number() }))
  .transform((row) => Object.entries(row).map(([id, { logprob }]) => ({ token_id: Number(id), logprob })));

const Reply = z.object({
  choices: z.array(
    z.object({ logprobs: z.object({ content: z.array(z.object({ top_logprobs: z.array(Candidate) })) }) }),
  ),
  prompt_logprobs: z.array(Row.nullable()).nullish(),
  usage: Usage,
});

/** Ties are common in 16 bits, and an argmax gives them to the lowest id. */
function likeliest(candidates: Candidate[] | null | undefined): Choice | undefined {
  const [best, ...rest] =
    candidates?.toSorted((a, b) => b.logprob - a.logprob || a.token_id - b.token_id) ?? [];
  if (!best) return undefined;
  const second = rest.find(({ token_id }) => token_id !== best.token_id);
  return {
    token: best.token_id,
    probability: Math.exp(best.logprob),
    runnerUp: second ? Math.exp(second.logprob) : 0,
  };
}

/** Has the draft scored as the end of a prompt. Only its own rows are asked for, so all before them may be cached. */
export async function checkDraft(
  { client, model }: Endpoint,
  prompt: readonly number[],
  draft: readonly number[],
  { salt, priority, signal }: CallContext,
): Promise<Progress> {
  const sampling_params = {
    ...greedy,
    max_tokens: 1,
    logprobs: 2,
    prompt_logprobs: 2,
    prompt_logprob_start: prompt.length - 1,
    skip_reading_prefix_cache: false,
    detokenize: false,
  };
  const body = {
    model: model.name,
    token_ids: [...prompt, ...draft],
    sampling_params,
    cache_salt: salt,
    priority,
  };
  const reply = await client.json(route, body, Reply, signal);
  const rows = [
    ...(reply.prompt_logprobs ?? []).slice(prompt.length),
    reply.choices[0]?.logprobs.content[0]?.top_logprobs,
  ];
  const choices = rows.flatMap((row) => likeliest(row) ?? []);
  if (rows.length !== draft.length + 1 || choices.length !== rows.length) throw client.malformed(route);
  return { choices, cachedTokens: reply.usage };
}
