import koffi from "koffi";
import { TandemError } from "#proto/errors";
import type { ThreadGovernor } from "../../machine/thread-governor.ts";
import type { Engine, PassPart, SavedState, Vocabulary } from "../engine.ts";
import { AbortFlag } from "./abort-flag.ts";
import { Batch } from "./batch.ts";
import { callOffThread, type Library, type Pointer } from "./library.ts";
import type { Model } from "./model.ts";
import { Threads } from "./threads.ts";
import { readVocabulary } from "./vocabulary.ts";

export type ContextShape = {
  slots: number;
  slotTokens: number;
  /**
   * In one shared cache any slots compute together, but each attends over all the others' masked cells: cheap
   * on a GPU, dear on a CPU. With separate caches libllama joins only adjacent slots, token for token.
   */
  sharedCache: boolean;
};

type NativeState = SavedState & { data: Pointer };

const decodeAborted = 2;

export class LlamaEngine implements Engine {
  readonly vocabulary: Vocabulary;
  readonly slots: number;
  readonly slotTokens: number;
  readonly passTokens = 512;
  readonly passOutputs: number;
  readonly joinsSlots: boolean;
  readonly #library: Library;
  readonly #context: Pointer;
  readonly #memory: Pointer;
  readonly #batch: Batch;
  readonly #threads: Threads;
  readonly #governor: ThreadGovernor;
  readonly #gpu: boolean;
  readonly #abort = new AbortFlag();

  constructor(library: Library, model: Model, shape: ContextShape, governor: ThreadGovernor) {
    this.vocabulary = readVocabulary(library, model.handle);
    this.slots = shape.slots;
    this.slotTokens = shape.slotTokens;
    this.passOutputs = Math.max(32, 8 * shape.slots);
    this.joinsSlots = shape.sharedCache;
    this.#library = library;
    this.#governor = governor;
    this.#gpu = model.device.gpu;
    this.#context = library.llama_init_from_model(model.handle, {
      ...library.llama_context_default_params(),
      kv_unified: shape.sharedCache,
      n_ctx: shape.slots * shape.slotTokens,
      n_seq_max: shape.slots,
      n_batch: this.passTokens,
      n_ubatch: this.passTokens,
      n_outputs_max: this.passOutputs,
      abort_callback: this.#abort.callback,
      abort_callback_data: this.#abort.data,
    });
    if (!this.#context) {
      throw new TandemError(
        "engine-unavailable",
        "libllama cannot allocate the cache. Try a smaller cacheMb.",
      );
    }
    this.#memory = library.llama_get_memory(this.#context);
    this.#batch = new Batch(library, this.passTokens);
    this.#threads = new Threads(library, this.#context, model.cpu);
  }

  async run(parts: readonly PassPart[], signal?: AbortSignal): Promise<Float32Array[] | undefined> {
    const rows = this.#batch.fill(parts);
    signal?.addEventListener("abort", () => this.#abort.set(true));
    let status = await this.#decode();
    while (status === decodeAborted) {
      for (const part of parts) this.truncate(part.slot, part.position);
      if (signal?.aborted) return undefined;
      status = await this.#decode();
    }
    if (status !== 0)
      throw new TandemError("engine-unavailable", `llama_decode failed with status ${status}.`);
    // A GPU is still computing when the call returns.
    if (this.#gpu) await callOffThread(this.#library.llama_synchronize, this.#context);
    const bytes = 4 * this.vocabulary.pieces.length;
    return rows.map(
      (row) => new Float32Array(koffi.view(this.#library.llama_get_logits_ith(this.#context, row), bytes)),
    );
  }

  #decode(): Promise<number> {
    this.#abort.set(false);
    return this.#governor.govern({
      run: (threads) => {
        this.#threads.use(threads);
        return callOffThread<number>(this.#library.llama_decode, this.#context, this.#batch.native);
      },
      abort: () => this.#abort.set(true),
    });
  }

  truncate(slot: number, length: number): void {
    this.#library.llama_memory_seq_rm(this.#memory, slot, length, -1);
  }

  stateBytes(slot: number): number {
    return Number(this.#library.llama_state_seq_get_size(this.#context, slot));
  }

  save(slot: number): NativeState {
    const bytes = this.stateBytes(slot);
    const data: Pointer = koffi.alloc("uint8_t", bytes);
    this.#library.llama_state_seq_get_data(this.#context, data, bytes, slot);
    return { bytes, data, free: () => koffi.free(data) };
  }

  restore(slot: number, state: SavedState): boolean {
    const { data, bytes } = state as NativeState;
    return Number(this.#library.llama_state_seq_set_data(this.#context, data, bytes, slot)) > 0;
  }
}
