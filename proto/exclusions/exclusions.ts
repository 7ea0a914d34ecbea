import { findLanguage } from "../languages/language.ts";
import type { TenantPolicy } from "../policy.ts";
import { type Effort, findEnds, matchesName, type Pattern, readPattern } from "./pattern.ts";

export type ExclusionRules = Pick<TenantPolicy, "excludedPaths" | "excludedLanguages">;

/** Whether a tenant keeps a file from the models. `language` is the editor's name for it. */
export type IsExcluded = (file: { path?: string | undefined; language?: string | undefined }) => boolean;

/** Tenants write the patterns and share the server. A path that would cost more to judge is excluded. */
const most = { names: 64, steps: 1_000_000 };

export const excludesNothing = ({ excludedPaths, excludedLanguages }: ExclusionRules): boolean =>
  excludedPaths.length === 0 && excludedLanguages.length === 0;

/** Unlike `decodeURIComponent`, this accepts a stray percent sign. */
function decodeEscapes(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
}

/** `fromRoot` is false when the path does not say where in it the repository begins. */
function readPath(sent: string): { names: string[]; fromRoot: boolean } {
  const uri = /^[a-z][\w+.-]+:([^?#]*)/i.exec(sent);
  const path = uri ? decodeEscapes(uri[1] ?? "") : sent.replace(/(?<=\.ipynb)#.*/s, "");
  const names: string[] = [];
  let fromRoot = !uri && !/^(?:[a-z]:|~?[\\/])/i.test(path);
  for (const name of path.normalize().toLowerCase().split(/[\\/]/)) {
    if (name === "..") fromRoot = names.pop() !== undefined && fromRoot;
    else if (name !== "" && name !== ".") names.push(name);
  }
  return { names, fromRoot };
}

/** As in git, the last pattern to match a name decides, and nothing inside an excluded folder comes back. */
function matchesPath(patterns: Pattern[], sent: string): boolean {
  const path = readPath(sent);
  if (path.names.length > most.names) return true;
  const names = path.names.map((name) => [...name]);
  const effort: Effort = { steps: most.steps };
  /** For each place where the repository may begin, the lengths at which the path is excluded. */
  const verdicts = (path.fromRoot ? [0] : names).map(() => new Set<number>());
  for (const { negated, anchored, foldersOnly, segments } of patterns) {
    const [signs = "**"] = segments;
    const anywhere =
      anchored || signs === "**"
        ? undefined
        : names.flatMap((name, at) => (matchesName(signs, name, effort) ? at + 1 : []));
    for (const [start, excluded] of verdicts.entries()) {
      for (const end of anywhere ?? findEnds(segments, names, start, effort)) {
        effort.steps--;
        if (end <= start || (foldersOnly && end === names.length)) continue;
        if (negated) excluded.delete(end);
        else excluded.add(end);
      }
      if (effort.steps < 0) return true;
    }
  }
  return verdicts.some((excluded) => excluded.size > 0);
}

export function compileExclusions({ excludedPaths, excludedLanguages }: ExclusionRules): IsExcluded {
  const patterns = excludedPaths.flatMap((line) => readPattern(line) ?? []);
  const unknown = findLanguage(undefined, undefined).id;
  const idOf = (name: string): string => {
    const { id } = findLanguage(name, undefined);
    return id === unknown ? name.toLowerCase() : id;
  };
  const languages = new Set(excludedLanguages.map(idOf));
  return ({ path, language }) => {
    // The editor and the path may disagree, and either is enough.
    if (languages.size > 0 && language && languages.has(idOf(language))) return true;
    if (!path) return false;
    if (languages.size > 0 && languages.has(findLanguage(undefined, path).id)) return true;
    return patterns.length > 0 && matchesPath(patterns, path);
  };
}
