import { TandemError } from "#proto/errors";
import type { Step } from "./tokenizer-file.ts";

const digit = String.raw`\p{N}`;
const gpt2 = "the expression built into ByteLevel";

function words(digits: string, punctuation = String.raw` ?[^\s\p{L}\p{N}]+[\r\n]*`): string {
  const contractions = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
  return String.raw`${contractions}|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}|${punctuation}|\s*[\r\n]+|\s+(?!\S)|\s+`;
}

/** libllama holds each way of splitting text under a name; these are the splits that each name stands for. */
const splitsByName: Record<string, string[]> = {
  "gpt-2": [gpt2],
  smollm: [digit, gpt2],
  qwen2: [words(digit)],
  "llama-bpe": [words(`${digit}{1,3}`)],
  "seed-coder": [words(`${digit}{1}`, String.raw` ?[^\s\p{L}\p{N}\r\n]+`)],
  "deepseek-coder": [
    String.raw`[\r\n]`,
    String.raw`\s?\p{L}+`,
    String.raw`\s?\p{P}+`,
    "[\u4e00-\u9fa5\u0800-\u4e00\uac00-\ud7ff]+",
    digit,
  ],
};

/** A wrong guess would load, and then quietly give the model tokens that it was never trained on. */
export function preTokenizerName(folder: string, steps: Step[]): string {
  const splits = JSON.stringify(steps.flatMap(splitsOf));
  for (const [name, known] of Object.entries(splitsByName)) if (JSON.stringify(known) === splits) return name;
  throw new TandemError(
    "model-unsupported",
    `The tokenizer.json in ${folder} splits text in a way that is not supported (known: ${Object.keys(splitsByName).join(", ")}). Give this model as a GGUF file.`,
  );
}

function splitsOf(step: Step): string[] {
  if (step.type === "ByteLevel") return step.use_regex === false ? [] : [gpt2];
  if (step.type === "Digits" && step.individual_digits) return [digit];
  return [step.pattern?.Regex?.replaceAll("\r", "\\r").replaceAll("\n", "\\n") ?? step.type];
}
