import { fromBytes, toBytes } from "#services/pool/engines/engine";
import { enforce } from "./rules.ts";

const usageOf = ({ cachedTokens }, flags) => ({
  prompt_tokens_details: flags.promptTokensDetails ? { cached_tokens: cachedTokens } : null,
});

/** Each route gives a JSON value or text, or writes a stream itself. */
export function createRoutes({ flags, model, vocabulary, calls }) {
  const { pieces, specialNames } = vocabulary;

  async function run(body, prompt, given, response, emit) {
    const call = { body, prompt, params: { max_tokens: 16, ...given }, salt: body.cache_salt, written: 0 };
    enforce(call, flags, pieces.length);
    calls.push(call);
    const isAborted = () => response.destroyed && flags.abortsAfter <= call.written;
    const result = await model.run(call, flags, isAborted, (row, finish) => {
      call.written++;
      emit(row, finish);
    });
    return Object.assign(call, result);
  }

  return {
    "/health": () => "",
    "/version": () => ({ version: flags.version }),
    "/server_info": () => ({ vllm_config: { scheduler_config: { policy: flags.policy } } }),
    "/v1/models": () => ({
      data: [{ id: flags.name, root: flags.root, parent: null, max_model_len: flags.maxModelLen }],
    }),
    "/metrics": () =>
      `vllm:num_requests_running{engine="0"} ${model.running}.0\nvllm:generation_tokens_total{engine="0"} ${model.generatedTokens}.0\n`,
    "/tokenize": ({ prompt }) => ({ tokens: vocabulary.encode(prompt) }),
    "/detokenize": ({ tokens }) => ({
      prompt: fromBytes(tokens.map((id) => pieces[id] || toBytes(specialNames.get(id) ?? "")).join("")),
    }),

    async "/v1/completions"(body, response) {
      const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
      const nameOf = (id) => (body.return_tokens_as_token_ids ? `token_id:${id}` : fromBytes(pieces[id]));
      const held = [];
      // This route has no field for either.
      const params = { ...body, prompt_logprob_start: undefined, skip_reading_prefix_cache: undefined };
      const result = await run(body, body.prompt, params, response, (row, finish) => {
        held.push(row);
        if (response.headersSent && held.length < flags.streamInterval && !finish) return;
        const rows = held.splice(0);
        const logprobs = {
          tokens: rows.map(([[id]]) => nameOf(id)),
          top_logprobs: rows.map((row) =>
            Object.fromEntries(row.map(([id, logprob]) => [nameOf(id), logprob])),
          ),
        };
        send({
          choices: [{ logprobs: body.logprobs == null ? null : logprobs, finish_reason: finish || null }],
        });
      });
      // entrypoints/openai/completion/serving.py counts cached tokens only in this last chunk.
      if (body.stream_options?.include_usage) send({ choices: [], usage: usageOf(result, flags) });
      response.end("data: [DONE]\n\n");
    },

    async "/inference/v1/generate"(body, response) {
      const content = [];
      const result = await run(body, body.token_ids, body.sampling_params, response, (row) =>
        content.push({ top_logprobs: row.map(([token_id, logprob]) => ({ token_id, logprob })) }),
      );
      const sign = flags.scoresDraftsWrongly ? -1 : 1;
      return {
        choices: [{ logprobs: { content } }],
        prompt_logprobs: result.promptRows.map(
          (row) => row && Object.fromEntries(row.map(([id, logprob]) => [id, { logprob: sign * logprob }])),
        ),
        usage: usageOf(result, flags),
      };
    },
  };
}
