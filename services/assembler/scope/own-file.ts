import type { Hit, Index, IndexedFile, Repository } from "#proto/repositories";
import type { Cursor } from "../cursor.ts";
import { distinctLines, shareWithin } from "../resemblance.ts";
import { endsInPath, toPlainPath } from "./paths.ts";

const mostFiles = 200;
const mostTails = 12;

/** Where the edited file is, or would be, in the index. An ambiguous path gives every file it may mean. */
export async function locateByPath(
  index: Index,
  serving: Repository[],
  sent: string,
): Promise<IndexedFile[]> {
  const path = toPlainPath(sent);
  const rooted = serving.flatMap(({ name, root }) => {
    const folder = root && `${toPlainPath(root).replace(/\/$/, "")}/`;
    return folder && path.startsWith(folder) ? [{ repository: name, path: path.slice(folder.length) }] : [];
  });
  if (rooted.length > 0) return rooted;

  // The editor's workspace may be a folder of the repository, lie above it, or be on another machine.
  const parts = path.split("/").filter(Boolean);
  const tails = parts.map((_, start) => parts.slice(start).join("/")).slice(-mostTails);
  const repositories = serving.map(({ name }) => name);
  for (const endings of [tails.slice(0, -1), tails.slice(-1)]) {
    if (endings.length === 0) continue;
    const files = await index.findFiles({ repositories, endings, limit: mostFiles });
    const within = files.filter((file) => endsInPath(path, file.path));
    const longest = Math.max(...within.map((file) => file.path.length));
    const exact = within.filter((file) => file.path === path);
    if (exact.length > 0) return exact;
    const above = files.filter((file) => endsInPath(file.path, path));
    const found = [...above, ...within.filter((file) => file.path.length === longest)];
    if (found.length > 0) return found;
  }
  return [];
}

const copy = { leastChars: 40, shareOfHit: 0.6, shareOfLead: 0.9, leadLines: 6, leastCharsWithPath: 400 };
const charsIn = (lines: Iterable<string>): number => [...lines].join("").length;

/**
 * Files that read like an earlier state of the text in the editor. A path that the index lacks is most often a
 * new file, which gains the most from its siblings, so there it takes far more in common.
 */
export function locateByText(hits: Hit[], cursor: Cursor): IndexedFile[] {
  const buffer = distinctLines(cursor.text);
  const lead = new Set(cursor.above.slice(0, copy.leadLines).map((line) => line.trim()));
  const hasPath = /\.\w+$/.test(cursor.path ?? "");
  const leastChars = hasPath ? copy.leastCharsWithPath : copy.leastChars;
  return hits
    .filter(({ text }) => {
      const lines = distinctLines(text);
      const share = shareWithin(lines, buffer);
      if (share >= copy.shareOfHit && share * charsIn(lines) >= leastChars) return true;
      return !hasPath && charsIn(lead) >= leastChars && shareWithin(lead, lines) >= copy.shareOfLead;
    })
    .map(({ repository, path }) => ({ repository, path }));
}
