import type { Node } from "web-tree-sitter";
import { indentWidth } from "#proto/endings/lines";
import type { Language } from "#proto/languages/language";
import { findBodyHeader, isBodyEmpty } from "./body.ts";
import { createGrammars } from "./grammars.ts";
import { outline } from "./outline.ts";
import type { Site } from "./site.ts";

/** Questions that a parser answers best. Without a grammar, or until it has loaded, indentation answers. */
export interface Syntax {
  /** Grammars load by themselves when first needed. This is for callers that want to wait for one. */
  load(language: Language): Promise<void>;
  /** Whether the cursor starts a body of statements or members that has none yet. A literal is no body. */
  startsEmptyBody(site: Site): boolean;
  /** Whether `text` makes a syntax error of a line that is sound without it, or with a name in its place. */
  breaksLine(site: Site, text: string): boolean;
}

/** What holds a lone name when it stands in a body, across the grammars. */
const bodyNodes =
  /statement$|block|body|field_de|_case$|^(?:then|else|do)$|enum|property_signature|type_elem/;

export function createSyntax(now: () => number = () => performance.now()): Syntax {
  const grammars = createGrammars(now);

  function inspect<T>(site: Site, lines: string[], read: (root: Node, end: number) => T): T | undefined {
    const { grammar } = site.language;
    const program = grammar && outline(lines, site.language);
    return program ? grammars.inspect(grammar, program.source, (root) => read(root, program.end)) : undefined;
  }

  return {
    async load({ grammar }) {
      if (grammar) await grammars.load(grammar);
    },

    startsEmptyBody(site) {
      const header = findBodyHeader(site);
      if (!header || !isBodyEmpty(header, site)) return false;
      // Deeper than the header's last line too, so that the outline keeps that line.
      const indent = `${/^\s*/.exec(header.lines.at(-1) ?? "")?.[0]}\t`;
      for (const filler of ["x", "x;"]) {
        const holder = inspect(site, [...header.lines, indent + filler], (root, end) =>
          root.hasError ? undefined : root.descendantForIndex(end - filler.length)?.parent?.type,
        );
        if (holder !== undefined) return bodyNodes.test(holder);
      }
      return true;
    },

    breaksLine(site, text) {
      // With its header out of sight, a field or a constant would be parsed as a statement.
      const indent = indentWidth(site.lineStart);
      if (indent > 0 && site.above.every((line) => indentWidth(line) >= indent)) return false;
      const hasError = (inserted: string) =>
        inspect(site, [...site.above, site.lineStart + inserted + site.lineRest], (root) => root.hasError);
      return hasError(text) === true && (hasError("") === false || hasError("x") === false);
    },
  };
}
