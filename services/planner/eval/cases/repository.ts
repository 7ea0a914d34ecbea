import { seededRandom, shuffled } from "../../bench/workload/random.ts";
import type { Case, Stretch } from "../case.ts";
import { authoredFiles, holdsSecret, type SourceFile } from "./authored.ts";
import { createCopyFinder } from "./copies.ts";
import { createForeignFinder, type ForeignUse } from "./foreign-names.ts";
import { findHoles, type HoleSize } from "./holes.ts";
import { type Outline, readOutline } from "./outline.ts";
import type { Span } from "./syntax/structure.ts";
import { chooseTargets, cutSpan, linesOf, maxCasesInStretch, type Target } from "./targets.ts";

export type Repository = { name: string; files: SourceFile[] };

/** Each size is used up before the next, so small holes appear only when a repository has nothing better. */
const sizes: Record<"any" | "crossFile", HoleSize[]> = {
  any: [
    { least: 14, enough: 16, most: 24, maxLines: 48 },
    { least: 6, enough: 14, most: 24, maxLines: 48 },
    { least: 3, enough: 6, most: 24, maxLines: 48 },
    { least: 1, enough: 3, most: 24, maxLines: 48 },
  ],
  crossFile: [5, 3, 1].map((least) => ({ least, enough: 12, most: maxCasesInStretch, maxLines: 60 })),
};

/** A name with fewer characters left to type is as good as written. */
const minNameChars = 2;

const holdsUse = ({ start, end }: Omit<Target, "kind">, use: ForeignUse): boolean =>
  use.end - start >= minNameChars && use.end <= end;

/** A repository's stretches, cut only as they are asked for. Every file gives one before any gives another. */
export async function* stretchesOf(
  { name, files: unsorted }: Repository,
  options: { seed: number; crossFile?: boolean | undefined },
): AsyncGenerator<Stretch, void> {
  const files = unsorted.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const authored = authoredFiles(files);
  const findCopies = createCopyFinder(files, authored);
  const findForeign = createForeignFinder(name, authored);
  const randomFor = (purpose: string) => seededRandom(options.seed, `${name}:${purpose}`);

  async function wantedLines(outline: Outline): Promise<Set<number>> {
    const uses = options.crossFile && (await findForeign(outline, { start: 0, end: Infinity }));
    const isWanted = (line: Outline["lines"][number]): boolean =>
      line.isCode && (!uses || uses.some((use) => holdsUse(line, use)));
    return new Set(outline.lines.flatMap((line, index) => (isWanted(line) ? [index] : [])));
  }

  async function cutHole(outline: Outline, hole: Span): Promise<Stretch> {
    const { path, text, lines } = outline;
    const random = randomFor(`${path}:${hole.first}`);
    const range = { start: lines[hole.first]?.start ?? 0, end: lines[hole.last]?.end ?? 0 };
    const code = lines.slice(hole.first, hole.last + 1).filter((line) => line.isCode);
    const hidden = [
      path,
      ...findCopies(outline, code.map(({ start, end }) => text.slice(start, end)).join("\n")),
    ];
    const uses = (await findForeign(outline, range)).filter(({ definedIn }) =>
      definedIn.some((definer) => !hidden.includes(definer)),
    );
    const beforeUse = (index: number): Target[] => {
      const line = lines[index];
      const use = line?.isCode && uses.findLast((candidate) => holdsUse(line, candidate));
      if (!use) return [];
      return [
        { kind: "line", ...cutSpan(outline, { first: index, last: index }, random, use.end - minNameChars) },
      ];
    };
    const targets = options.crossFile
      ? linesOf(hole).flatMap(beforeUse)
      : chooseTargets(outline, hole, random);
    const suffix = text.slice(range.end).replace(/^[^\n]*/, "");
    const cases = targets.map(
      (target): Case => ({
        id: `${name}:${path}:${target.start}-${target.end}${options.crossFile ? ":cross-file" : ""}`,
        kind: target.kind,
        prefix: text.slice(0, target.start),
        suffix,
        target: text.slice(target.start, target.end),
        crossFile: uses.some((use) => holdsUse(target, use)),
      }),
    );
    return { source: name, path, language: outline.language.id, hidden, snippets: [], cases };
  }

  const order = shuffled(authored, randomFor("files"));
  const opened = new Map<string, { outline: Outline; lines: Set<number>; taken: Span[] }>();
  for (const size of sizes[options.crossFile ? "crossFile" : "any"]) {
    const waiting = new Map<string, Span[]>();
    do {
      for (const file of order) {
        if (waiting.get(file.path)?.length === 0 || holdsSecret(file)) continue;
        const outline = opened.get(file.path)?.outline ?? (await readOutline(file));
        const state = opened.get(file.path) ?? { outline, lines: await wantedLines(outline), taken: [] };
        opened.set(file.path, state);
        const holes = waiting.get(file.path) ?? findHoles(outline, { ...state, size }, randomFor(file.path));
        waiting.set(file.path, holes);
        const hole = holes.shift();
        if (!hole) continue;
        state.taken.push(hole);
        const stretch = await cutHole(outline, hole);
        if (stretch.cases.length > 0) yield stretch;
      }
    } while ([...waiting.values()].some((holes) => holes.length > 0));
  }
}
