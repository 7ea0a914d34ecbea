import type { Repository } from "#proto/repositories";
import { toPlainPath } from "./paths.ts";

export type Selection = {
  /** Those that were asked for and have a snapshot. */
  serving: Repository[];
  /** Clauses, each on a repository that was asked for and is not served as it stands. */
  problems: string[];
};

/** `host/owner/name`, the same for the https, ssh and scp-like spellings of a git URL. */
function toAddress(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^[a-z][\w+.-]*:\/\/(?:[^/]*@)?([^/:]*)(?::\d*(?=\/))?/, "$1")
    .replace(/^(?:[^/]*@)?([^/:]+):\/?/, "$1/")
    .replace(/[?#].*/s, "")
    .replace(/\/?(?:\.git)?\/?$/, "");
}

function findNamed(all: Repository[], wanted: string): Repository[] {
  const address = toAddress(wanted);
  const folder = toPlainPath(wanted).replace(/\/?(?:\.git)?\/?$/, "");
  const lastPart = address.slice(address.lastIndexOf("/") + 1);
  const tests: ((repository: Repository) => boolean)[] = [
    ({ name }) => name === wanted,
    ({ remotes }) => remotes.some((remote) => toAddress(remote) === address),
    ({ root }) => root !== undefined && toPlainPath(root) === folder,
    ({ remotes }) => remotes.some((remote) => toAddress(remote).endsWith(`/${address}`)),
    // A remote that differs is another project of the same name.
    ({ name, remotes }) => name.toLowerCase() === lastPart && (remotes.length === 0 || lastPart === address),
  ];
  return tests.map((test) => all.filter(test)).find((found) => found.length > 0) ?? [];
}

function describeProblem({ name, state, snapshot, problem }: Repository): string[] {
  if (state === "failed") {
    const cause = problem ? ` (${problem.replace(/\.$/, "")})` : "";
    return [`indexing "${name}" failed${cause}${snapshot ? ", so an older snapshot serves" : ""}`];
  }
  if (snapshot) return [];
  return [`the repository "${name}" is still being ${state === "ready" ? "loaded" : "indexed"}`];
}

/** `wanted` is a name, a folder or a git URL. It only selects, and is never fetched. */
export function selectRepositories(all: Repository[], wanted: string | undefined): Selection {
  const asked = wanted ? findNamed(all, wanted) : all;
  if (wanted && asked.length === 0) {
    // A URL may hold credentials.
    const shown = wanted.replace(/\/\/[^/]*@/, "//").replace(/\?.*/s, "");
    return { serving: [], problems: [`the repository "${shown}" is not indexed`] };
  }
  return { serving: asked.filter(({ snapshot }) => snapshot), problems: asked.flatMap(describeProblem) };
}

export function versionOf(serving: Repository[]): string {
  return serving
    .map(({ name, snapshot }) => `${name}@${snapshot}`)
    .sort()
    .join(" ");
}
