import { TandemError } from "#proto/errors";
import { type GgufHeader, readGgufHeader } from "./header.ts";
import { splitParts } from "./split.ts";

/**
 * Finds the faults for which libllama would abort, or fail without naming the cause.
 * Returns the file to load, which for a split model is its first part, and the size of all parts.
 */
export function checkGguf(anyPart: string): { path: string; bytes: number } {
  const parts = splitParts(anyPart);
  const [path] = parts;
  const first = readWhole(path);
  const headers = [first, ...parts.slice(1).map(readWhole)];
  const unsupported = (why: string): TandemError =>
    new TandemError("model-unsupported", `${path} is not a language model that Tandem can run: ${why}.`);

  const partCount = Number(first.metadata.get("split.count")) || 1;
  if (partCount !== parts.length) {
    throw new TandemError(
      "model-missing",
      `${path} is one of ${partCount} parts, which are found by their names. Keep names like NAME-00001-of-${String(partCount).padStart(5, "0")}.gguf.`,
    );
  }
  if (headers.every(({ tensorCount }) => tensorCount === 0)) throw unsupported("it holds no weights");
  if (first.metadata.get("general.type") === "adapter") throw unsupported("it is a LoRA adapter");
  if (!first.metadata.get("general.architecture")) throw unsupported("it names no architecture");
  if (!first.metadata.get("tokenizer.ggml.tokens")) throw unsupported("it has no vocabulary");
  return { path, bytes: headers.reduce((sum, { fileBytes }) => sum + fileBytes, 0) };
}

function readWhole(path: string): GgufHeader {
  let header: GgufHeader;
  try {
    header = readGgufHeader(path);
  } catch (cause) {
    if (cause instanceof TandemError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT")
      throw new TandemError("model-missing", `The model file ${path} does not exist.`, { cause });
    throw new TandemError("file-unreadable", `Cannot read the model ${path}: ${message}`, { cause });
  }
  if (header.fileBytes >= header.neededBytes) return header;
  throw new TandemError(
    "model-damaged",
    `${path} is truncated: it has ${header.fileBytes} bytes and its tensors need ${header.neededBytes}. Download or copy it again.`,
  );
}
