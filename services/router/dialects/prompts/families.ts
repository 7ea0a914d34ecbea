/** A family's markers. A prompt opens with that of the prefix or that of the suffix. */
export type Family = { prefix: string; suffix: string; middle: string; middleIsOptional?: boolean };

// biome-ignore format: a table reads best with one row a line
export const families: readonly Family[] = [
  // Qwen, CodeGemma, Granite 4 and Mercury
  { prefix: "<|fim_prefix|>", suffix: "<|fim_suffix|>", middle: "<|fim_middle|>" },
  // StarCoder, StableCode and CodeQwen
  { prefix: "<fim_prefix>", suffix: "<fim_suffix>", middle: "<fim_middle>" },
  // SantaCoder
  { prefix: "<fim-prefix>", suffix: "<fim-suffix>", middle: "<fim-middle>" },
  // DeepSeek
  { prefix: "<｜fim▁begin｜>", suffix: "<｜fim▁hole｜>", middle: "<｜fim▁end｜>" },
  // Seed-Coder
  { prefix: "<[fim-prefix]>", suffix: "<[fim-suffix]>", middle: "<[fim-middle]>" },
  // GLM and CodeGeeX
  { prefix: "<|code_prefix|>", suffix: "<|code_suffix|>", middle: "<|code_middle|>" },
  // CodeLlama, whose markers bring a space with them, and the same without
  { prefix: "<PRE> ", suffix: " <SUF>", middle: " <MID>" },
  { prefix: "<PRE>", suffix: " <SUF>", middle: " <MID>" },
  { prefix: "<PRE>", suffix: "<SUF>", middle: "<MID>" },
  // Codestral
  { prefix: "[PREFIX]", suffix: "[SUFFIX]", middle: "[MIDDLE]", middleIsOptional: true },
];

export const textStart = /^(?:<s>|<bos>|<｜begin▁of▁sentence｜>|<\[begin▁of▁sentence\]>|\[gMASK\]<sop>)/;
