import { Breakdown, type TimedCall } from "#proto/breakdown";

const version = 1;

/** The order is the stored format. A new field goes at the end. */
const fields = ["traceId", "traced", "routerMs", "contextMs", "secondSearchMs", "shared"] as const;
const callFields = [
  "tier",
  "finish",
  "ms",
  "queueMs",
  "prefillMs",
  "decodeMs",
  "promptTokens",
  "cachedTokens",
  "outputTokens",
  "draftTokens",
  "acceptedDraftTokens",
] as const satisfies (keyof TimedCall)[];

/** As JSON arrays, since every completion has one and names would more than double its size. */
export function packBreakdown(breakdown: Breakdown): string {
  const calls = breakdown.calls.map((call) => callFields.map((field) => call[field]));
  return JSON.stringify([version, calls, ...fields.map((field) => breakdown[field])]);
}

const name = (names: readonly string[], values: unknown[]): object =>
  Object.fromEntries(names.map((field, index) => [field, values[index] ?? undefined]));

/** Undefined for one that a later release wrote, or that is damaged. */
export function unpackBreakdown(packed: string): Breakdown | undefined {
  try {
    const [written, calls, ...values] = JSON.parse(packed) as [number, unknown[][], ...unknown[]];
    if (written !== version) return undefined;
    return Breakdown.parse({ ...name(fields, values), calls: calls.map((call) => name(callFields, call)) });
  } catch {
    return undefined;
  }
}
