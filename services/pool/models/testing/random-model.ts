import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Dtype, encodeSafetensors, roundTo, type Weights } from "./safetensors-file.ts";
import { byteLevelTokenizer } from "./tokenizers.ts";

const baseConfig = {
  hidden_size: 64,
  intermediate_size: 96,
  num_hidden_layers: 2,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: 288,
  max_position_embeddings: 2048,
  rms_norm_eps: 1e-5,
  rope_theta: 1000,
  tie_word_embeddings: true,
};
export type RandomConfig = typeof baseConfig & { head_dim?: number; attention_bias?: boolean };

export type Recipe = {
  architecture?: "llama" | "qwen2";
  dtype?: Dtype;
  shards?: number;
  seed?: number;
  config?: Partial<RandomConfig> & Record<string, unknown>;
  tokenizer?: object;
  tokenizerConfig?: object;
  /** Changes the weights before they are saved. */
  edit?: (weights: Weights) => void;
};

export type RandomModel = { config: RandomConfig; weights: Weights; files: Record<string, Buffer> };

/** A small model with seeded random weights, as the files that Transformers would save. */
export function randomModel(recipe: Recipe = {}): RandomModel {
  const { architecture = "llama", dtype = "BF16", shards = 1 } = recipe;
  const config = { ...baseConfig, model_type: architecture, ...recipe.config };
  const weights = randomWeights(config, architecture === "qwen2", dtype, recipe.seed ?? 1);
  recipe.edit?.(weights);

  const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value, null, 2));
  const files: Record<string, Buffer> = {
    "config.json": json(config),
    "tokenizer.json": json(recipe.tokenizer ?? byteLevelTokenizer()),
    "tokenizer_config.json": json(recipe.tokenizerConfig ?? { eos_token: "<|endoftext|>" }),
  };
  const fileOf = (index: number): string =>
    shards === 1 ? "model.safetensors" : `model-0000${(index % shards) + 1}-of-0000${shards}.safetensors`;
  for (let shard = 0; shard < shards; shard++) {
    const share = [...weights].filter((_, index) => index % shards === shard);
    files[fileOf(shard)] = encodeSafetensors(new Map(share), dtype);
  }
  if (shards > 1) {
    const weight_map = Object.fromEntries([...weights.keys()].map((name, index) => [name, fileOf(index)]));
    files["model.safetensors.index.json"] = json({ weight_map });
  }
  return { config, weights, files };
}

export function saveModel(folder: string, { files }: Pick<RandomModel, "files">): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

function randomWeights(config: RandomConfig, qwen: boolean, dtype: Dtype, seed: number): Weights {
  const weights: Weights = new Map();
  let state = seed;
  const add = (name: string, shape: number[], mean = 0): void => {
    const [rows = 1, columns] = shape;
    const spread = columns ? 2 / Math.sqrt(columns) : 0.5;
    const values = Float32Array.from({ length: rows * (columns ?? 1) }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return mean + spread * (state / 2 ** 31 - 1);
    });
    weights.set(name, { shape, values: roundTo(dtype, values) });
  };

  const { hidden_size: hidden, intermediate_size: inner } = config;
  const headSize = config.head_dim ?? hidden / config.num_attention_heads;
  const [queries, keys] = [config.num_attention_heads * headSize, config.num_key_value_heads * headSize];
  add("model.embed_tokens.weight", [config.vocab_size, hidden]);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const at = `model.layers.${layer}`;
    const attention = { q: [queries, hidden], k: [keys, hidden], v: [keys, hidden], o: [hidden, queries] };
    for (const [part, shape] of Object.entries(attention)) {
      add(`${at}.self_attn.${part}_proj.weight`, shape);
      if (qwen ? part !== "o" : config.attention_bias)
        add(`${at}.self_attn.${part}_proj.bias`, shape.slice(0, 1));
    }
    add(`${at}.mlp.gate_proj.weight`, [inner, hidden]);
    add(`${at}.mlp.up_proj.weight`, [inner, hidden]);
    add(`${at}.mlp.down_proj.weight`, [hidden, inner]);
    add(`${at}.input_layernorm.weight`, [hidden], 1);
    add(`${at}.post_attention_layernorm.weight`, [hidden], 1);
  }
  add("model.norm.weight", [hidden], 1);
  if (!config.tie_word_embeddings) add("lm_head.weight", [config.vocab_size, hidden]);
  return weights;
}
