import { indentOf } from "#proto/endings/lines";
import { seededRandom, shuffled } from "./random.ts";
import { isCodeLine, type SourceFile } from "./sources.ts";
import { type Cursor, narrowWindow } from "./stretch.ts";

/** A line cut in two. `rest` is the right answer, and is in neither the prefix nor the suffix. */
export type Cut = Cursor & { path: string; rest: string };

const cutsPerFile = 25;

/**
 * Cuts consecutive lines of code, from a random place in each of some random files, after a uniformly random
 * character. The prefix only grows within a file, so most of each prompt is cached. Fewer than `count` come
 * back when the files run out.
 */
export function drawCuts(sources: SourceFile[], count: number, seed: number): Cut[] {
  const random = seededRandom(seed, "cuts");
  const { before, after } = narrowWindow;
  const cuts = shuffled(sources, random).flatMap(({ name, lines }, index) => {
    const code = lines.flatMap((text, line) => (line >= before && isCodeLine(text) ? [line] : []));
    const chosen = code.slice(random(Math.max(1, code.length - cutsPerFile + 1))).slice(0, cutsPerFile);
    const top = (chosen[0] ?? 0) - before;
    return chosen.map((line) => {
      const text = lines[line] ?? "";
      const characters = [...text.trim()];
      const typed = characters.splice(0, 1 + random(characters.length - 1)).join("");
      return {
        path: `cut-${index + 1}/${name}`,
        prefix: [...lines.slice(top, line), indentOf(text) + typed].join("\n"),
        suffix: ["", ...lines.slice(line + 1, line + 1 + after)].join("\n"),
        rest: characters.join(""),
      };
    });
  });
  return cuts.slice(0, count);
}
