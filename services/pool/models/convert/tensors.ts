import { TandemError } from "#proto/errors";
import type { GgufTensor } from "../gguf/writer.ts";
import type { ModelConfig } from "./config.ts";
import type { SourceTensor } from "./safetensors.ts";
import { streamTensor } from "./weights.ts";

type Slot = { from: string; to: string; shape: number[]; optional?: boolean; rotary?: boolean };

/** Every tensor is checked against config.json here, because libllama's own complaints do not name the cause. */
export function planTensors(
  folder: string,
  config: ModelConfig,
  stored: Map<string, SourceTensor>,
): { tensors: GgufTensor[]; vocabularySize: number } {
  // A model saved without its head has no "model." in its names.
  const left = new Map([...stored].map(([name, tensor]) => [name.replace(/^model\./, ""), tensor]));
  const vocabularySize = left.get("embed_tokens.weight")?.shape[0] ?? 0;

  const tensors: GgufTensor[] = [];
  for (const slot of slots(config, vocabularySize)) {
    const source = left.get(slot.from);
    if (!source && slot.optional) continue;
    if (!source) throw new TandemError("model-damaged", `The weights in ${folder} lack ${slot.from}.`);
    if (source.shape.join() !== slot.shape.join()) {
      throw new TandemError(
        "model-damaged",
        `In ${folder}, ${source.name} has the shape [${source.shape}], but config.json implies [${slot.shape}].`,
      );
    }
    left.delete(slot.from);
    tensors.push(streamTensor(slot.to, source, slot.rotary ? config.head_dim : undefined));
  }

  // Old checkpoints store the rotary frequencies, which follow from the config.
  const extra = [...left.values()].find(({ name }) => !name.endsWith("rotary_emb.inv_freq"));
  if (extra) {
    throw new TandemError(
      "model-unsupported",
      `The weights in ${folder} hold ${extra.name}, which is no part of the model that config.json describes.`,
    );
  }
  return { tensors, vocabularySize };
}

function* slots(config: ModelConfig, vocabularySize: number): Iterable<Slot> {
  const { hidden_size: hidden, intermediate_size: inner } = config;
  const queries = config.num_attention_heads * config.head_dim;
  const keys = config.num_key_value_heads * config.head_dim;
  const llama = config.architecture === "llama";

  yield { from: "embed_tokens.weight", to: "token_embd.weight", shape: [vocabularySize, hidden] };
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const parts: [from: string, to: string, shape: number[]][] = [
      ["input_layernorm", "attn_norm", [hidden]],
      ["self_attn.q_proj", "attn_q", [queries, hidden]],
      ["self_attn.k_proj", "attn_k", [keys, hidden]],
      ["self_attn.v_proj", "attn_v", [keys, hidden]],
      ["self_attn.o_proj", "attn_output", [hidden, queries]],
      ["post_attention_layernorm", "ffn_norm", [hidden]],
      ["mlp.gate_proj", "ffn_gate", [inner, hidden]],
      ["mlp.up_proj", "ffn_up", [inner, hidden]],
      ["mlp.down_proj", "ffn_down", [hidden, inner]],
    ];
    for (const [part, name, shape] of parts) {
      const [from, to] = [`layers.${layer}.${part}`, `blk.${layer}.${name}`];
      const rotary = llama && /^attn_[qk]$/.test(name);
      yield { from: `${from}.weight`, to: `${to}.weight`, shape, rotary };
      // Qwen2 always has these three biases and no others; a Llama may have one on any matrix.
      if (llama ? shape.length === 2 : /^attn_[qkv]$/.test(name)) {
        yield { from: `${from}.bias`, to: `${to}.bias`, shape: shape.slice(0, 1), rotary, optional: llama };
      }
    }
  }
  yield { from: "norm.weight", to: "output_norm.weight", shape: [hidden] };
  // With no output tensor, libllama uses the embeddings.
  const optional = config.tie_word_embeddings !== false;
  yield { from: "lm_head.weight", to: "output.weight", shape: [vocabularySize, hidden], optional };
}
