import { TandemError } from "#proto/errors";
import type { GgufModel, GgufTensor, Metadata } from "../gguf/writer.ts";
import type { ModelConfig } from "./config.ts";

type Scaling = NonNullable<ModelConfig["rope_scaling"]>;

export function describeRope(config: ModelConfig): GgufModel {
  const scaling: Scaling = { ...config.rope_parameters, ...config.rope_scaling };
  const base = scaling.rope_theta ?? config.rope_theta ?? 10_000;
  const kind = scaling.rope_type ?? scaling.type ?? "default";
  const prefix = `${config.architecture}.rope`;
  const metadata: Metadata = {
    [`${prefix}.dimension_count`]: { u32: config.head_dim },
    [`${prefix}.freq_base`]: { f32: base },
  };

  // Dynamic scaling changes nothing within the trained length, which is the length that the file declares.
  if (kind === "default" || kind === "dynamic") return { metadata, tensors: [] };
  if (kind === "llama3" && config.architecture === "llama") {
    return { metadata, tensors: [llama3Divisors(scaling, base, config.head_dim)] };
  }
  if (kind !== "linear" && kind !== "yarn") {
    throw new TandemError("model-unsupported", `The rope scaling "${kind}" in config.json is not supported.`);
  }
  const { factor, attention_factor, beta_fast, beta_slow } = scaling;
  if (!factor)
    throw new TandemError("model-damaged", `The ${kind} rope scaling in config.json has no factor.`);
  if ((beta_fast ?? 32) !== 32 || (beta_slow ?? 1) !== 1) {
    throw new TandemError(
      "model-unsupported",
      "config.json changes YaRN's beta values, which libllama would ignore.",
    );
  }
  metadata[`${prefix}.scaling.type`] = kind;
  metadata[`${prefix}.scaling.factor`] = { f32: factor };
  if (kind === "yarn") {
    const trained = scaling.original_max_position_embeddings ?? config.max_position_embeddings;
    metadata[`${prefix}.scaling.original_context_length`] = { u32: trained };
    // Transformers replaces YaRN's own attention scale with this value, where libllama multiplies the two.
    if (attention_factor) {
      metadata[`${prefix}.scaling.attn_factor`] = { f32: attention_factor / (1 + 0.1 * Math.log(factor)) };
    }
  }
  return { metadata, tensors: [] };
}

/** Llama 3.1 slows the frequencies that turn few times in the trained length, and blends between the two bands. */
function llama3Divisors(scaling: Scaling, base: number, headSize: number): GgufTensor {
  const factor = scaling.factor ?? 8;
  const low = scaling.low_freq_factor ?? 1;
  const high = scaling.high_freq_factor ?? 4;
  const trained = scaling.original_max_position_embeddings ?? 8192;
  const divisors = Float32Array.from({ length: headSize / 2 }, (_, pair) => {
    const turns = (trained * base ** ((-2 * pair) / headSize)) / (2 * Math.PI);
    const kept = turns >= high ? 1 : turns <= low ? 0 : (turns - low) / (high - low);
    return 1 / (kept + (1 - kept) / factor);
  });
  return {
    name: "rope_freqs.weight",
    dimensions: [divisors.length],
    type: "F32",
    data: () => [new Uint8Array(divisors.buffer)],
  };
}
