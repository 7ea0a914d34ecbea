import type { AssembleRequest } from "#proto/assembler";
import { readableIndex } from "#proto/readable-index";
import type { Indexes } from "#proto/repositories";
import { exclusionsOf } from "./scope/exclusions.ts";
import { selectRepositories, versionOf } from "./scope/repositories.ts";
import type { Opening } from "./scope/scope.ts";

export type Retrieved<Found> = {
  /** Absent when no index was searched to the end. */
  found?: Found;
  version?: string;
  /** Clauses on what could not be used. */
  problems: string[];
};

export type Library = { indexes: Indexes | undefined; patienceMs: number };
export type Search<Found> = (opening: Pick<Opening, "index" | "serving" | "signal">) => Promise<Found>;

/** Runs a search on the request's repositories. It never rejects, and never outlasts the signal or its patience. */
export async function retrieve<Found>(
  { indexes, patienceMs }: Library,
  request: AssembleRequest,
  signal: AbortSignal,
  search: Search<Found>,
): Promise<Retrieved<Found>> {
  if (!indexes) return { problems: selectRepositories([], request.repository).problems };
  const late = { problems: ["the index did not answer in time"] };
  if (signal.aborted) return late;
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const timer = setTimeout(end, patienceMs);
  signal.addEventListener("abort", end);

  const run = async (): Promise<Retrieved<Found>> => {
    const index = readableIndex(indexes, request.caller, exclusionsOf(request.exclusions));
    const { serving, problems } = selectRepositories(await index.repositories(), request.repository);
    if (serving.length === 0) return { problems };
    const found = await search({ index, serving, signal: ended.signal });
    return { found, version: versionOf(serving), problems };
  };
  try {
    const givenUp = new Promise<typeof late>((resolve) => {
      ended.signal.addEventListener("abort", () => resolve(late));
    });
    return await Promise.race([givenUp, run()]);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return { problems: [`the index could not be read (${cause.replace(/\.$/, "")})`] };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
  }
}
