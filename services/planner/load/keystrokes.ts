import { TandemError } from "#proto/errors";
import { drawGenerated } from "../bench/workload/generated.ts";
import { seededRandom } from "../bench/workload/random.ts";
import { drawRecorded, findStarts } from "../bench/workload/recorded.ts";
import type { SourceFile } from "../bench/workload/sources.ts";
import { slide, wideWindow } from "../bench/workload/stretch.ts";
import type { Trace } from "../bench/workload/traces.ts";

/** A stretch of typing. Each keystroke is the end of a request's JSON, encoded ahead so that sending it is cheap. */
export type Script = { path: string; keystrokes: Buffer[] };

/** Then the developer opens another document, so one request in this many is cold. */
export const scriptKeystrokes = 50;
const mostDraws = 300;
/** Each replays a whole editing trace, which is slow. */
const recordedEvery = 4;

export function drawScripts(sources: SourceFile[], traces: Trace[], seed: number, count = 128): Script[] {
  const random = seededRandom(seed, "load-typing");
  const starts = traces.map((trace) => findStarts(trace, scriptKeystrokes));
  return Array.from({ length: count }, (_, index) => {
    const turn = Math.floor(index / recordedEvery) % traces.length;
    const trace = index % recordedEvery === 1 ? traces[turn] : undefined;
    for (let draws = 0; draws < mostDraws; draws++) {
      const stretch = trace
        ? drawRecorded(trace, starts[turn] ?? [], scriptKeystrokes, random)
        : drawGenerated(sources, scriptKeystrokes, random);
      if (!stretch) continue;
      const encoded = stretch.keystrokes.map((cursor) => JSON.stringify(slide(cursor, wideWindow)).slice(1));
      return { path: `${index}/${stretch.path}`, keystrokes: encoded.map((json) => Buffer.from(json)) };
    }
    throw new TandemError(
      "invalid-setting",
      `${trace ? `The editing trace ${trace.name}` : "--source"} has no place for ${scriptKeystrokes} keystrokes in a row.`,
    );
  });
}
