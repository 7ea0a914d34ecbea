import { TandemError } from "#proto/errors";

/**
 * Once a model has read requests, any message that Tandem did not write may quote one. Such a fault is told by
 * its kind and its place alone.
 */
export function describeFault(error: unknown, served: boolean): string {
  if (error instanceof TandemError) return error.message;
  if (!served) return error instanceof Error ? error.message : String(error);
  if (!(error instanceof Error)) return "The model's process failed.";
  const frames = error.stack?.split(`${error.message}\n`).at(-1) ?? "";
  const place = /^ +at .*?([\w-]+\.[jt]s:\d+)/m.exec(frames === error.stack ? "" : frames)?.[1];
  return `The model's process failed with a ${error.name}${place ? ` at ${place}` : ""}.`;
}

/** The place of a native assertion or abort, or a cause in fixed words. */
const textless = /^\S*?([\w-]+\.(?:c|cpp|cu|cuh|h|m):\d+): |(out of memory|std::bad_alloc|CUDA error)/m;

/** libllama reports why it failed only in its log. */
export function explainFrom(log: string, served: boolean): string {
  if (served) {
    const [, place, cause] = textless.exec(log) ?? [];
    return place ? ` It failed at ${place}.` : cause ? ` It said: ${cause}` : "";
  }
  const line = log.split("\n").find((text) => /error|GGML_ASSERT|failed to/i.test(text));
  return line ? ` It said: ${line.trim().slice(0, 300)}` : "";
}
