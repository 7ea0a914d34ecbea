import { basename, join } from "node:path";
import { TandemError } from "#proto/errors";
import { readConfig } from "../convert/config.ts";
import { readShardNames, shardIndexName } from "../convert/safetensors.ts";
import { splitParts } from "../gguf/split.ts";
import type { HubSource } from "../spec.ts";
import { requireSpace } from "../transfer/disk.ts";
import { sizeOf } from "../transfer/partial.ts";
import { chooseGguf } from "./choice.ts";
import type { RepositoryFile } from "./pins.ts";
import type { Repository } from "./repository.ts";

const optionalFiles = ["tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja"];
/** Q8_0 against 16-bit weights. The converter checks the exact figure later. */
const convertedShare = 0.54;

/** Brings a model's files into `folder`. Returns the name of the GGUF file, or undefined for safetensors. */
export async function fetchModel(
  source: HubSource,
  repository: Repository,
  folder: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const listing = await repository.list(signal);
  const listed = (path: string): RepositoryFile | undefined => listing?.find((file) => file.path === path);
  const local = (path: string): string => join(folder, basename(path));
  const fetchFile = (path: string): Promise<void> =>
    repository.download(listed(path) ?? { path }, local(path), signal);

  const fetchIfPresent = async (path: string): Promise<boolean> => {
    if (listing && !listed(path)) return false;
    try {
      await fetchFile(path);
      return true;
    } catch (error) {
      if (!listing && error instanceof TandemError && error.code === "model-missing") return false;
      throw error;
    }
  };
  const fetchWeights = async (paths: string[], spareShare: number): Promise<void> => {
    let bytes = 0;
    for (const path of paths) {
      bytes += (listed(path)?.bytes ?? 0) * (1 + spareShare);
      bytes -= (await sizeOf(local(path))) + (await sizeOf(`${local(path)}.part`));
    }
    await requireSpace(folder, bytes, source.name);
    for (const path of paths) await fetchFile(path);
  };

  const gguf = chooseGguf(source, listing);
  if (gguf) {
    await fetchWeights(splitParts(gguf), 0);
    return basename(gguf);
  }

  // The small files go first, so that an unsupported model is refused before gigabytes are fetched.
  await fetchFile("config.json");
  await readConfig(folder);
  await fetchFile("tokenizer.json");
  for (const path of optionalFiles) await fetchIfPresent(path);
  const sharded = !listed("model.safetensors") && (await fetchIfPresent(shardIndexName));
  await fetchWeights((sharded && (await readShardNames(folder))) || ["model.safetensors"], convertedShare);
  return undefined;
}
