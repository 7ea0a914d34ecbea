import type { FamilyName } from "../options.ts";

/** How a family was shown other files, and the path of the one to complete, in training. */
export type FileStyle =
  /** `REPO name\n`, `SEP path\ntext\n` for each, `SEP path\n`; all before the prefix marker. */
  | "qwen"
  /** `REPO name`, `SEP path\ntext` for each, `SEP`; the path follows the prefix marker. */
  | "starcoder2"
  /** `path\ntext SEP` for each, `path\n`; all before the prefix marker. */
  | "codegemma"
  /** Paths in comments: other files before the prefix marker, this one's path after it. */
  | "comments-first"
  /** Paths in comments, all as part of the prefix. */
  | "comments";

export type Family = {
  name: Exclude<FamilyName, "none">;
  order: "prefix-first" | "suffix-first";
  /** Names in the vocabulary. Codestral has no middle marker: the prefix simply goes on. */
  markers: { prefix: string; suffix: string; middle?: string };
  /** The style applies where the vocabulary has its markers; elsewhere paths go in comments. */
  files: { style: FileStyle; separator?: string; repository?: string };
  /** Set where the family was always trained with a start token, whatever the model's file says. */
  start?: string;
};

const qwenMarkers = { prefix: "<|fim_prefix|>", suffix: "<|fim_suffix|>", middle: "<|fim_middle|>" };

/** In the order of recognition. */
export const families: readonly Family[] = [
  {
    name: "qwen",
    order: "prefix-first",
    markers: qwenMarkers,
    files: { style: "qwen", separator: "<|file_sep|>", repository: "<|repo_name|>" },
  },
  {
    name: "codegemma",
    order: "prefix-first",
    markers: qwenMarkers,
    files: { style: "codegemma", separator: "<|file_separator|>" },
  },
  {
    name: "deepseek",
    order: "prefix-first",
    markers: { prefix: "<｜fim▁begin｜>", suffix: "<｜fim▁hole｜>", middle: "<｜fim▁end｜>" },
    files: { style: "comments-first" },
  },
  {
    name: "starcoder",
    order: "prefix-first",
    markers: { prefix: "<fim_prefix>", suffix: "<fim_suffix>", middle: "<fim_middle>" },
    files: { style: "starcoder2", separator: "<file_sep>", repository: "<repo_name>" },
  },
  {
    name: "codellama",
    order: "prefix-first",
    markers: { prefix: "▁<PRE>", suffix: "▁<SUF>", middle: "▁<MID>" },
    files: { style: "comments" },
    start: "<s>",
  },
  {
    name: "codestral",
    order: "suffix-first",
    markers: { prefix: "[PREFIX]", suffix: "[SUFFIX]" },
    files: { style: "comments" },
    start: "<s>",
  },
  {
    name: "seed",
    order: "suffix-first",
    markers: { prefix: "<[fim-prefix]>", suffix: "<[fim-suffix]>", middle: "<[fim-middle]>" },
    files: { style: "comments" },
  },
];
