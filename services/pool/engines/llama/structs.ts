import koffi from "koffi";
import { TandemError } from "#proto/errors";

// These follow llama.h of llama.cpp v0.4.0, field for field.

const all = (type: string, ...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, type]));

koffi.struct("llama_model_params", {
  ...all("void *", "devices", "tensor_buft_overrides"),
  ...all("int32_t", "n_gpu_layers", "split_mode", "load_mode", "lazy_mode", "main_gpu"),
  ...all("void *", "tensor_split", "progress_callback", "progress_callback_user_data", "kv_overrides"),
  ...all("bool", "vocab_only", "check_tensors", "use_extra_bufts", "no_host", "no_alloc", "load_mtp"),
});

koffi.struct("llama_context_params", {
  ...all("uint32_t", "n_ctx", "n_batch", "n_ubatch", "n_seq_max", "n_rs_seq"),
  ...all("uint32_t", "n_outputs_max", "n_outputs_max_per_seq"),
  ...all("int32_t", "n_threads", "n_threads_batch", "ctx_type", "rope_scaling_type"),
  ...all("int32_t", "pooling_type", "attention_type", "flash_attn_type"),
  ...all("float", "rope_freq_base", "rope_freq_scale"),
  ...all("float", "yarn_ext_factor", "yarn_attn_factor", "yarn_beta_fast", "yarn_beta_slow"),
  yarn_orig_ctx: "uint32_t",
  defrag_thold: "float",
  ...all("void *", "cb_eval", "cb_eval_user_data"),
  ...all("int32_t", "type_k", "type_v"),
  ...all("void *", "abort_callback", "abort_callback_data"),
  ...all("bool", "embeddings", "offload_kqv", "no_perf", "op_offload", "swa_full", "kv_unified"),
  samplers: "void *",
  n_samplers: "size_t",
  ctx_other: "void *",
});

koffi.struct("llama_batch", {
  n_tokens: "int32_t",
  ...all("void *", "token", "embd", "pos", "n_seq_id", "seq_id", "logits"),
});

koffi.struct("ggml_threadpool_params", {
  cpumask: koffi.array("uint8_t", 512),
  ...all("int32_t", "n_threads", "prio", "poll"),
  ...all("bool", "strict_cpu", "paused"),
});

export type Params = Record<string, unknown>;

export const knownDefaults = {
  model: { n_gpu_layers: -1, split_mode: 1, load_mode: -1, lazy_mode: 1, use_extra_bufts: true },
  context: {
    n_ctx: 512,
    n_batch: 2048,
    n_outputs_max_per_seq: 1,
    flash_attn_type: -1,
    defrag_thold: -1,
    type_v: 1,
    offload_kqv: true,
    swa_full: true,
    kv_unified: false,
  },
} satisfies Record<string, Params>;

/** The structs change between llama.cpp versions, and a shifted field would corrupt memory silently. */
export function checkDefaults(found: Params, expected: Params): void {
  for (const [field, value] of Object.entries(expected)) {
    if (found[field] === value) continue;
    throw new TandemError(
      "engine-unavailable",
      `This libllama is not the version that Tandem was built for: ${field} defaults to ${found[field]}, not ${value}. Reinstall Tandem.`,
    );
  }
}
