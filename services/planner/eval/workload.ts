import { TandemError } from "#proto/errors";
import type { Stretch } from "./case.ts";
import { cutStretches } from "./cases/cut.ts";
import type { Repository } from "./cases/repository.ts";
import type { PartName } from "./parts/names.ts";
import type { PublicSet } from "./parts/public.ts";
import { readPublicSet } from "./public/read.ts";
import { countCases, type Half, keepHalf, takeCases } from "./selection.ts";

export type Options = {
  /** `split` fits on half of the files, and tests on the others. */
  mode: "test" | "fit" | "split";
  seed: number;
  counts: Record<
    "cases" | "fitCases" | "ablationCases" | "retrievalCases" | "publicCases" | "replays",
    number
  >;
  parts: readonly PartName[];
  /** Timed parts to run again although they are finished. */
  redo: readonly PartName[];
  data: string[];
  runPrograms: boolean;
};

export type Workload = Record<"fit" | "cases" | "ablated" | "crossFile" | "typed", Stretch[]> & {
  publicSets: PublicSet[];
};

/** A half holds about half of the cases, less those with near copies in the other. */
const splitSurplus = 3;
/** No stretch holds more cases than this. */
const stretchCases = 24;

/** Everything that a run will ask, cut before any model is loaded. A part's cases do not depend on the other parts. */
export async function cutWorkload(repositories: Repository[], options: Options): Promise<Workload> {
  const { mode, seed, counts } = options;
  const cut = async (half: Half, cases: number, crossFile = false): Promise<Stretch[]> => {
    if (mode !== "split") return cutStretches(repositories, { cases, seed, crossFile });
    const wanted = splitSurplus * (cases + stretchCases);
    return takeCases(
      keepHalf(await cutStretches(repositories, { cases: wanted, seed, crossFile }), half, seed),
      cases,
    );
  };
  const need = (stretches: Stretch[], purpose: string): Stretch[] => {
    if (repositories.length === 0 || countCases(stretches) > 0) return stretches;
    const names = repositories.map(({ name }) => name).join(", ");
    throw new TandemError(
      "invalid-setting",
      `There are no cases to ${purpose} in ${names}. They are cut from source code that is not ignored, ` +
        `excluded, generated or secret${mode === "split" ? ", and --split needs several such files" : ""}.`,
    );
  };

  const fit = mode === "test" ? [] : need(await cut("fit", counts.fitCases), "fit on");
  if (mode === "fit") return { fit, cases: [], ablated: [], crossFile: [], typed: [], publicSets: [] };
  const most = Math.max(counts.cases, counts.ablationCases, counts.replays * stretchCases);
  const all = need(await cut("test", most), "test on");
  return {
    fit,
    cases: takeCases(all, counts.cases),
    ablated: takeCases(all, counts.ablationCases),
    crossFile: await cut("test", counts.retrievalCases, true),
    typed: all.slice(0, counts.replays),
    publicSets: await Promise.all(
      options.data.map((path) => readPublicSet(path, { cases: counts.publicCases, seed })),
    ),
  };
}
