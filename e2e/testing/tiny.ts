import { outputOf } from "./command.ts";

let pulled: Promise<string> | undefined;

/** The GGUF file of `tiny`'s small model. The first call on a machine downloads and converts it. */
export function tinyModelPath(): Promise<string> {
  pulled ??= outputOf(["models", "pull", "tiny", "--large", "none", "--json"]).then(
    (json) => JSON.parse(json).path,
  );
  return pulled;
}
