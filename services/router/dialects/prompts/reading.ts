import type { CompletionRequest, Snippet } from "#proto/completion";
import { limits } from "#proto/limits";

/** What a client's prompt turns out to say. */
export type Reading = Pick<
  CompletionRequest,
  "prefix" | "suffix" | "path" | "repository" | "language" | "snippets"
>;

/** Continue's name for the clipboard, which may hold anything. */
const clipboardName = /(?:^|\/)Untitled\.txt$/;

/** One line, with none of the signs that would make it code or a client's `[object Object]`. */
export function readPath(line: string): string | undefined {
  const path = line.trim();
  const plain = path.length <= limits.pathChars && !/[\n"`<>|;={}]|^\[object /.test(path);
  return path !== "" && plain ? path : undefined;
}

/** Each text is a path on a line of its own and then the code, or the code alone. */
export function toSnippets(sections: string[]): Snippet[] {
  return sections.slice(0, limits.snippets).flatMap((section) => {
    const lineEnd = section.indexOf("\n");
    const named = lineEnd < 0 ? undefined : readPath(section.slice(0, lineEnd));
    const path = named && /[./\\]|^\S+$/.test(named) ? named : "";
    const text = section.slice(path ? lineEnd + 1 : 0).trimEnd();
    return text === "" || clipboardName.test(path) ? [] : [{ path, text }];
  });
}
