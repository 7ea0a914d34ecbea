import { createHash } from "node:crypto";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

/** Only what a conversion reads: a training run keeps rewriting its logs and state in the same folder. */
const input =
  /^[^.].*\.safetensors(\.index\.json)?$|^(config|tokenizer|tokenizer_config|special_tokens_map)\.json$|^chat_template\.jinja$/;

/** Changes when the folder's model does, without reading gigabytes on every start. */
export async function fingerprintFolder(folder: string): Promise<string> {
  const hash = createHash("sha256");
  for (const name of (await readdir(folder)).filter((entry) => input.test(entry)).sort()) {
    const { size, mtimeMs } = await stat(join(folder, name));
    hash.update(`${name} ${size} ${mtimeMs}\n`);
  }
  return hash.digest("hex");
}
