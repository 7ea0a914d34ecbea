import { indentWidth, isBlank } from "#proto/endings/lines";
import type { Language } from "../cursor/language.ts";
import { opensBlock, statementIndent } from "./indentation.ts";
import type { Site } from "./site.ts";

export interface Syntax {
  load(language: Language): Promise<void>;
  startsEmptyBody(site: Site): boolean;
}

export function createSyntax(): Syntax {
  return {
    load: async () => {},
    startsEmptyBody(site) {
      const lines = isBlank(site.lineStart) ? site.above : [...site.above, site.lineStart];
      const next = site.below[0];
      if (next !== undefined && indentWidth(next) > statementIndent(lines, site)) return false;
      return opensBlock(lines.at(-1) ?? "", site);
    },
  };
}
