const fields = [
  "prompt_n",
  "prompt_ms",
  "prompt_per_second",
  "predicted_n",
  "predicted_ms",
  "predicted_per_second",
];

/** The text around a cursor as both plugins divide it. They send a line of white space as an empty one. */
function divide(prefix: string, input_suffix: string): object {
  const lineStart = prefix.lastIndexOf("\n") + 1;
  const line = prefix.slice(lineStart);
  const prompt = line.trim() === "" ? "" : line;
  const shared = {
    id_slot: 0,
    n_predict: 128,
    n_indent: 0,
    cache_prompt: true,
    samplers: ["top_k"],
    input_extra: [],
  };
  return { ...shared, input_prefix: prefix.slice(0, lineStart), prompt, input_suffix };
}

export const fromLlamaVim = (prefix: string, suffix = "\n", { prefetch = false } = {}): object => ({
  ...divide(prefix, suffix),
  model: "",
  stop: [],
  t_max_predict_ms: prefetch ? 1000 : 250,
  response_fields: ["content", ...fields.map((name) => `timings/${name}`), "truncated", "tokens_cached"],
});

export const fromLlamaVscode = (prefix: string, suffix = "\n"): object => ({
  ...divide(prefix, suffix),
  n_cmpl: 3,
  t_max_predict_ms: 500,
});
