/** What vLLM 0.35.0 refuses, each rule with the file under `vllm/` that it comes from. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const outside = (ids, size) => (ids ?? []).some((id) => !Number.isInteger(id) || id < 0 || id >= size);
const completion = "entrypoints/openai/completion/protocol.py";

/** Each takes the call in the engine's own terms, the server's flags and the vocabulary's size. */
const rules = [
  [completion, "an empty prompt", ({ prompt }) => !Array.isArray(prompt) || prompt.length === 0],
  [completion, "stream_options without stream", ({ body }) => body.stream_options && !body.stream],
  [
    completion,
    "logprob_token_ids without logprobs",
    ({ params }) => params.logprob_token_ids && params.logprobs == null,
  ],
  [completion, "a priority beyond 32 bits", ({ body: { priority = 0 } }) => priority !== (priority | 0)],
  [
    "entrypoints/generate/base/protocol.py",
    "a bad cache_salt",
    ({ salt }) => salt != null && !/^[^@/\\\0]{1,128}$/.test(salt),
  ],
  [
    "renderers/online_renderer.py",
    "a suffix, for a model with no FIM renderer",
    ({ body }) => body.suffix != null,
  ],
  ["renderers/base.py", "a token outside the vocabulary", ({ prompt }, _, size) => outside(prompt, size)],
  [
    "renderers/params.py",
    "more than the context's length",
    ({ prompt, params }, flags) => prompt.length + params.max_tokens > flags.maxModelLen,
  ],
  ["sampling_params.py", "max_tokens under 1", ({ params }) => params.max_tokens < 1],
  ["sampling_params.py", "min_tokens over max_tokens", ({ params }) => params.min_tokens > params.max_tokens],
  ["sampling_params.py", "over 128 stop_token_ids", ({ params }) => params.stop_token_ids?.length > 128],
  [
    "sampling_params.py",
    "an empty allowed_token_ids",
    ({ params }) => params.allowed_token_ids?.length === 0,
  ],
  [
    "sampling_params.py",
    "over 256 logprob_token_ids",
    ({ params }) => params.logprob_token_ids?.length > 256,
  ],
  [
    "sampling_params.py",
    "a listed id outside the vocabulary",
    ({ params }, _, size) =>
      [params.stop_token_ids, params.allowed_token_ids, params.logprob_token_ids].some((ids) =>
        outside(ids, size),
      ),
  ],
  [
    "sampling_params.py",
    "more logprobs than --max-logprobs",
    ({ params }, flags) => Math.max(params.logprobs ?? 0, params.prompt_logprobs ?? 0) > flags.maxLogprobs,
  ],
  [
    "sampling_params.py",
    "prompt_logprob_start under 0, or without prompt_logprobs",
    ({ params: { prompt_logprob_start: start, prompt_logprobs } }) =>
      start != null && (start < 0 || prompt_logprobs == null),
  ],
  [
    "sampling_params.py",
    "other than one structured output",
    ({ params }) => params.structured_outputs && Object.keys(params.structured_outputs).length !== 1,
  ],
  [
    "v1/engine/input_processor.py",
    "prompt_logprob_start that leaves no row",
    ({ prompt, params: { prompt_logprob_start: start } }) => start > 0 && start >= prompt.length - 1,
  ],
  [
    "v1/worker/gpu/sample/logit_bias.py",
    "over 1,024 allowed_token_ids",
    ({ params }) => params.allowed_token_ids?.length > 1024,
  ],
  [
    "v1/structured_output/backend_xgrammar.py",
    "NUL in a regex",
    ({ params }) => params.structured_outputs?.regex?.includes("\0"),
  ],
];

export function enforce(call, flags, size) {
  const [file, rule] = rules.find(([, , broken]) => broken(call, flags, size)) ?? [];
  if (rule) throw new Refusal(400, `${rule} (${file})`);
}

/** The rules that need no call. */
export function enforceRoute(route, { authorization }, body, flags) {
  // entrypoints/serve/middleware/authenticate.py
  if (flags.apiKey && /^\/(v1|inference)/.test(route) && authorization !== `Bearer ${flags.apiKey}`)
    throw new Refusal(401, "Unauthorized");
  // entrypoints/scale_out/factories.py
  if (route.startsWith("/inference") && !flags.scaleOut) throw new Refusal(403, "scale-out is off");
  // entrypoints/serve/dev/server_info/api_router.py
  if (route === "/server_info" && !flags.devMode) throw new Refusal(404, "Not Found");
  // entrypoints/serve/engine/serving.py
  if (body.model != null && body.model !== flags.name) throw new Refusal(404, "no such model");
}
