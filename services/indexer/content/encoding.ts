import { isUtf8 } from "node:buffer";

/**
 * Why `decoded` is probably not what the bytes' author wrote. Any bytes can be read as Latin-1, so other
 * encodings show only in what comes out.
 */
export function doubtDecoding(bytes: Uint8Array, decoded: string): string | undefined {
  const hasZeros = bytes.subarray(0, 1024).includes(0);
  if (!hasZeros && isUtf8(bytes)) return undefined;
  if (decoded.includes("\uFFFD")) return "its Unicode is damaged or cut short";
  // Only Latin-1 has as many characters as bytes.
  if (decoded.length !== bytes.length) return undefined;
  const runs = decoded.match(/\P{ASCII}+/gu) ?? [];
  const inLongRuns = runs.filter((run) => run.length >= 4).join("").length;
  // In Western languages accented letters stand among plain ones. In other scripts they are whole words.
  if (inLongRuns * 3 > runs.join("").length) return "it is not UTF-8, UTF-16 or Latin-1; save it as UTF-8";
  const hasUtf8 = /[\xc2\xc3][\x80-\xbf]|[\xe2-\xe7][\x80-\xbf]{2}/.test(
    Buffer.from(bytes).toString("latin1"),
  );
  return hasUtf8 ? "it mixes UTF-8 with another encoding; save it as UTF-8" : undefined;
}
