import type { Snippet } from "#proto/completion";
import type { Candidate } from "../candidate.ts";
import { codeLines } from "../code-lines.ts";
import type { Cursor } from "../cursor.ts";
import { namesIn } from "../names.ts";

const most = { edits: 4 };
const values = { latest: 0.2, perSharedName: 0.05, most: 0.4, typedName: 0.7, decay: 0.7 };

/** What was just written elsewhere is often used next, and the index may not have it yet. */
export function valueEdits(edits: Snippet[], cursor: Cursor): Candidate[] {
  const { typed, shownNames } = cursor;
  const near = new Set(namesIn([cursor.head, ...cursor.above].join(" ")));
  const isTyped = (name: string): boolean =>
    typed.length > 2 && name.startsWith(typed) && !shownNames.has(name);
  return edits.flatMap(({ path, text }, age): Candidate[] => {
    const lines = codeLines(text);
    const focus = lines.findIndex((line) => namesIn(line).some(isTyped));
    if (focus >= 0) return [{ kind: "passage", path, lines, focus, value: values.typedName }];
    if (age >= most.edits) return [];
    const shared = new Set(namesIn(text).filter((name) => near.has(name))).size;
    const value = Math.min(values.most, values.latest + shared * values.perSharedName) * values.decay ** age;
    return [{ kind: "passage", path, lines, focus: 0, value }];
  });
}
