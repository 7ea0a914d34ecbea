import type { RandomModel } from "./random-model.ts";

type Vector = number[];

const at = (values: ArrayLike<number>, index: number): number => values[index] as number;
const dot = (a: Vector, b: ArrayLike<number>, from = 0): number =>
  a.reduce((sum, value, index) => sum + value * at(b, from + index), 0);
const add = (a: Vector, b: Vector): Vector => a.map((value, index) => value + at(b, index));

/**
 * The last position's logits, computed from the unconverted weights by the conventions of Transformers.
 * `rescale` is the rope scaling, as a change to each rotary frequency.
 */
export function referenceLogits(
  { config, weights }: RandomModel,
  tokens: number[],
  rescale = (frequency: number): number => frequency,
): Vector {
  const tensor = (name: string): Float32Array => weights.get(name)?.values ?? new Float32Array();
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const half = headSize / 2;

  const linear = (name: string, x: Vector): Vector => {
    const [matrix, bias] = [tensor(`${name}.weight`), tensor(`${name}.bias`)];
    return Array.from(
      { length: matrix.length / x.length },
      (_, row) => dot(x, matrix, row * x.length) + (bias[row] ?? 0),
    );
  };
  const norm = (name: string, x: Vector): Vector => {
    const size = Math.sqrt(dot(x, x) / x.length + config.rms_norm_eps);
    return x.map((value, index) => (value / size) * at(tensor(`${name}.weight`), index));
  };
  const rotate = (x: Vector, position: number): Vector =>
    x.map((value, index) => {
      const angle = position * rescale(config.rope_theta ** (-(index % half) / half));
      const partner = index % headSize < half ? -at(x, index + half) : at(x, index - half);
      return value * Math.cos(angle) + partner * Math.sin(angle);
    });
  const attend = (query: Vector, keys: Vector[], values: Vector[]): Vector =>
    Array.from({ length: config.num_attention_heads }).flatMap((_, head) => {
      const shared = Math.floor((head * config.num_key_value_heads) / config.num_attention_heads) * headSize;
      const own = query.slice(head * headSize, (head + 1) * headSize);
      const scores = keys.map((key) => Math.exp(dot(own, key, shared) / Math.sqrt(headSize)));
      const total = scores.reduce((sum, score) => sum + score);
      return own.map(
        (_, index) =>
          dot(
            scores,
            values.map((value) => at(value, shared + index)),
          ) / total,
      );
    });

  const { hidden_size: hidden } = config;
  let states = tokens.map((id) => [
    ...tensor("model.embed_tokens.weight").subarray(id * hidden, (id + 1) * hidden),
  ]);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const block = `model.layers.${layer}`;
    const keys: Vector[] = [];
    const values: Vector[] = [];
    states = states.map((state, position) => {
      const x = norm(`${block}.input_layernorm`, state);
      keys.push(rotate(linear(`${block}.self_attn.k_proj`, x), position));
      values.push(linear(`${block}.self_attn.v_proj`, x));
      const query = rotate(linear(`${block}.self_attn.q_proj`, x), position);
      const attended = add(state, linear(`${block}.self_attn.o_proj`, attend(query, keys, values)));
      const y = norm(`${block}.post_attention_layernorm`, attended);
      const up = linear(`${block}.mlp.up_proj`, y);
      const gated = linear(`${block}.mlp.gate_proj`, y).map(
        (gate, index) => (gate / (1 + Math.exp(-gate))) * at(up, index),
      );
      return add(attended, linear(`${block}.mlp.down_proj`, gated));
    });
  }
  return linear(
    config.tie_word_embeddings ? "model.embed_tokens" : "lm_head",
    norm("model.norm", states.at(-1) ?? []),
  );
}
