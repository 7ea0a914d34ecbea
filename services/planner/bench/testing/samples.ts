import type { Sample } from "../replay.ts";
import type { Lap } from "../scenarios/race-score.ts";
import type { SourceFile } from "../workload/sources.ts";

export function sample(changes: Partial<Sample>): Sample {
  return {
    keystroke: "a.ts#0",
    origin: "generated",
    cold: false,
    text: "",
    wallMs: 100,
    afterFirstTokenMs: 60,
    engineMs: 98,
    promptTokens: 200,
    cachedTokens: 190,
    outputTokens: 9,
    ...changes,
  };
}

/** One stretch, whose first request is cold. */
export function lap(...requests: Partial<Sample>[]): Lap {
  const typing = requests.map((changes, index) =>
    sample({ keystroke: `a.ts#${index}`, cold: index === 0, ...changes }),
  );
  return { typing, openings: [] };
}

/** No two lines are alike, in one file or between files. */
export function sourceFile(stem: string, lines = 400): SourceFile {
  return {
    name: `${stem}.ts`,
    lines: Array.from({ length: lines }, (_, line) => `  const ${stem}${line} = read(${line});`),
  };
}
