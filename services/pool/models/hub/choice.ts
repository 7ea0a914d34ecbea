import { TandemError } from "#proto/errors";
import { splitParts } from "../gguf/split.ts";
import type { HubSource } from "../spec.ts";
import type { RepositoryFile } from "./pins.ts";

/** Q8_0 is what conversion gives, and what the presets use. */
const preferredFormats = [/q8_0/i, /q4_k_m/i];

/** The GGUF file that a spec means, or undefined when the repository's safetensors are to be converted. */
export function chooseGguf(source: HubSource, listing: RepositoryFile[] | undefined): string | undefined {
  if (!listing) return source.file;
  const paths = listing.map(({ path }) => path);
  const models = paths.filter(
    (path) => /\.gguf$/i.test(path) && splitParts(path)[0] === path && !/mmproj/i.test(path),
  );
  const offer = models.length > 0 ? ` Its GGUF files: ${models.join(", ")}.` : "";

  if (source.file) {
    if (paths.includes(source.file)) return source.file;
    throw new TandemError("model-missing", `${source.repository} has no file ${source.file}.${offer}`);
  }
  if (paths.includes("config.json") && paths.some((path) => /^[^/]+\.safetensors$/.test(path)))
    return undefined;
  for (const format of [...preferredFormats, /./]) {
    const matches = models.filter((path) => format.test(path));
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) {
      throw new TandemError("invalid-setting", `Name one file, as in hf:${source.repository}/FILE.${offer}`);
    }
  }
  throw new TandemError(
    "model-unsupported",
    paths.includes("adapter_config.json")
      ? `${source.repository} holds a LoRA adapter, not a whole model. Merge it into its base model first.`
      : `${source.repository} has neither a GGUF file nor safetensors weights with a config.json.`,
  );
}
