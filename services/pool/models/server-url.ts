import { TandemError } from "#proto/errors";

/** A link to the hub is a mistaken spelling of `hf:`, and is explained as one. */
export const isServerUrl = (spec: string | undefined): boolean =>
  /^https?:\/\/(?!(huggingface|hf)\.co\/)/i.test(spec?.trim() ?? "");

/** Where the server's routes start: before `/v1`, since `/tokenize` and `/health` are outside it. */
export function parseServerUrl(spec: string): string {
  // No message repeats the text, which may hold a password.
  const refuse = (problem: string): never => {
    throw new TandemError("invalid-setting", `The vLLM server's URL ${problem}`);
  };
  if (!URL.canParse(spec.trim())) refuse("is not valid. Write it as http://HOST:8000.");
  const { origin, pathname, username, password, search, hash } = new URL(spec.trim());
  if (username || password || search || hash)
    refuse("must have no user, password, query or fragment. Give a key in TANDEM_VLLM_KEY.");
  if (/\.(gguf|safetensors)$/i.test(pathname))
    refuse("names a model's file. Download the file, and give its path.");
  return origin + pathname.replace(/(\/v1(\/completions|\/models)?)?\/*$/, "");
}
