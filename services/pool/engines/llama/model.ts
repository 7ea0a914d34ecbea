import koffi from "koffi";
import { TandemError } from "#proto/errors";
import type { PoolOptions } from "../../options.ts";
import type { Library, Pointer } from "./library.ts";

export type Device = { handle: Pointer; description: string; gpu: boolean };

export type Devices = { cpu: Device; device: Device };

export type Model = Devices & {
  handle: Pointer;
  weightsBytes: number;
  trainedTokens: number;
  cacheBytesPerToken: number;
  /** What the device has left, with the weights on it. */
  freeBytes: number;
};

/** A mapped file cannot have huge pages, and stalls a keystroke once the system has paged it out. */
const readIntoMemory = 0;

const deviceTypes = { cpu: 0, gpu: 1, integratedGpu: 2 };

function listDevices(library: Library, type: number): Device[] {
  return Array.from({ length: Number(library.ggml_backend_dev_count()) }, (_, i) =>
    library.ggml_backend_dev_get(i),
  )
    .filter((handle) => library.ggml_backend_dev_type(handle) === type)
    .map((handle) => ({
      handle,
      description: library.ggml_backend_dev_description(handle).trim(),
      gpu: type !== deviceTypes.cpu,
    }));
}

/** A GPU build falls back to the CPU silently, so the device is found here and reported. */
export function chooseDevice(library: Library, wanted: PoolOptions["device"]): Devices {
  const [cpu] = listDevices(library, deviceTypes.cpu);
  if (!cpu) throw new TandemError("engine-unavailable", "libllama has no backend for this processor.");
  if (wanted === "cpu") return { cpu, device: cpu };
  const [gpu] = [
    ...listDevices(library, deviceTypes.gpu),
    ...listDevices(library, deviceTypes.integratedGpu),
  ];
  if (!gpu && wanted === "gpu") {
    throw new TandemError(
      "engine-unavailable",
      "A GPU was asked for, but libllama finds none. Check the driver, or set the device to auto or cpu.",
    );
  }
  return { cpu, device: gpu ?? cpu };
}

function readMetadata(library: Library, model: Pointer, key: string): string {
  const buffer = Buffer.alloc(128);
  const length = library.llama_model_meta_val_str(model, key, buffer, buffer.length);
  return length < 0 ? "" : buffer.toString("utf8", 0, Math.min(length, buffer.length - 1));
}

function cacheBytesPerToken(library: Library, model: Pointer, architecture: string): number {
  const usual = library.llama_model_n_embd(model) / library.llama_model_n_head(model);
  const width = (part: string): number =>
    Number(readMetadata(library, model, `${architecture}.attention.${part}_length`)) || usual;
  const halfFloats = library.llama_model_n_head_kv(model) * (width("key") + width("value"));
  return 2 * halfFloats * library.llama_model_n_layer(model);
}

export function loadModel(
  library: Library,
  { name, path }: PoolOptions["model"],
  { cpu, device }: Devices,
): Model {
  // An empty list of devices keeps libllama off every GPU; no list lets it choose.
  const placement = device.gpu
    ? {}
    : { n_gpu_layers: 0, devices: koffi.alloc("void *", 1), load_mode: readIntoMemory };
  const handle = library.llama_model_load_from_file(path, {
    ...library.llama_model_default_params(),
    ...placement,
  });
  if (!handle) throw new TandemError("model-unsupported", `libllama cannot load the model ${name}.`);

  const architecture = readMetadata(library, handle, "general.architecture");
  if (
    library.llama_model_has_encoder(handle) ||
    library.llama_model_is_recurrent(handle) ||
    library.llama_model_is_hybrid(handle) ||
    library.llama_model_is_diffusion(handle) ||
    readMetadata(library, handle, `${architecture}.attention.causal`) === "false"
  ) {
    throw new TandemError(
      "model-unsupported",
      `The model ${name} has the architecture ${architecture}. Tandem needs a decoder-only transformer, whose cache can be rolled back.`,
    );
  }
  const free = [0];
  library.ggml_backend_dev_memory(device.handle, free, [0]);
  return {
    handle,
    freeBytes: Number(free[0]),
    cpu,
    device,
    weightsBytes: Number(library.llama_model_size(handle)),
    trainedTokens: library.llama_model_n_ctx_train(handle),
    cacheBytesPerToken: cacheBytesPerToken(library, handle, architecture),
  };
}
