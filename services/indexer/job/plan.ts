/** A segment this small is cheaper to write again than to search apart. */
const smallBytes = 200_000;
const growth = 4;

/**
 * How many of the oldest segments stay as they are. The live files of the others move into the new one. Each
 * segment is several times the next, so there are few of them and a small change rewrites little.
 */
export function countKept(segments: { bytes: number; liveBytes: number }[], changedBytes: number): number {
  const wasteful = segments.findIndex(({ bytes, liveBytes }) => liveBytes * 2 < bytes);
  let [kept, newBytes] = [segments.length, changedBytes];
  for (const { liveBytes } of segments.toReversed()) {
    const isWasteful = wasteful >= 0 && kept > wasteful;
    if (!isWasteful && liveBytes > Math.max(smallBytes, growth * newBytes)) break;
    kept--;
    newBytes += liveBytes;
  }
  return kept;
}
