import { z } from "zod";
import type { Snippet } from "#proto/completion";
import { findLanguage } from "#proto/languages/language";
import { toPlainText } from "#proto/text";
import type { Case, Stretch } from "../case.ts";
import { type JsonLine, unreadable } from "./json-lines.ts";

/** One row of a public set. Rows of one `path` are the same file or problem. */
export type Task = Pick<Stretch, "path" | "language" | "snippets"> & { case: Case };

const Text = z.string().transform(toPlainText);

const InfillingRow = z.object({
  task_id: z.string(),
  prompt: Text,
  suffix: Text,
  canonical_solution: Text,
  test: Text,
  entry_point: z.string().regex(/^[A-Za-z_]\w*$/, "expected the name of a function"),
});

const Chunk = z.object({ retrieved_chunk: Text, filename: z.string(), score: z.number().nullish() });
const CrossCodeRow = z.object({
  prompt: Text,
  groundtruth: Text,
  right_context: Text,
  metadata: z.object({ task_id: z.string(), repository: z.string(), file: z.string() }),
  crossfile_context: z.object({ list: z.array(Chunk) }).nullish(),
});

/**
 * Puts the cursor where an editor would: after the line break and indentation that start a target. White space
 * that ends a target goes to the suffix, since a suggestion never ends with it.
 */
function placeCursor(before: string, middle: string, after: string): Omit<Case, "id" | "crossFile"> {
  const space = /^\s*/.exec(middle)?.[0] ?? "";
  const startsLine = /(?:^|\n)[ \t]*$/.test(before + space);
  const start = startsLine ? space.length : 0;
  const end = Math.max(start, middle.trimEnd().length);
  const target = middle.slice(start, end);
  return {
    kind: target.includes("\n") ? "statement" : "line",
    prefix: before + middle.slice(0, start),
    target,
    suffix: middle.slice(end) + after,
  };
}

function fromInfilling(row: z.infer<typeof InfillingRow>): Task {
  const placed = placeCursor(row.prompt, row.canonical_solution, row.suffix);
  const program = {
    before: placed.prefix,
    after: `${placed.suffix}\n${row.test}\ncheck(${row.entry_point})\n`,
  };
  const problem = /HumanEval\/(\d+)/.exec(row.task_id)?.[1];
  return {
    // A model may have seen the benchmark, so the path does not name it.
    path: problem === undefined ? `${row.entry_point}.py` : `${problem}/${row.entry_point}.py`,
    language: "python",
    snippets: [],
    case: { id: row.task_id, ...placed, crossFile: false, program },
  };
}

function fromCrossCode({ metadata, ...row }: z.infer<typeof CrossCodeRow>): Task {
  const snippets = (row.crossfile_context?.list ?? [])
    .filter(({ filename }) => filename !== metadata.file)
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0))
    .map(
      (chunk): Snippet => ({ path: `${metadata.repository}/${chunk.filename}`, text: chunk.retrieved_chunk }),
    );
  const placed = placeCursor(row.prompt, row.groundtruth, row.right_context);
  return {
    path: `${metadata.repository}/${metadata.file}`,
    language: findLanguage(undefined, metadata.file).id,
    snippets,
    // The set is built so that every target needs another file.
    case: { id: metadata.task_id, ...placed, crossFile: true },
  };
}

export function readTask({ place, value }: JsonLine): Task {
  function parse<Row>(schema: z.ZodType<Row>, format: string): Row {
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
    throw unreadable(place, `not a valid row of ${format}. ${problems.join("; ")}`);
  }
  const has = (field: string): boolean => typeof value === "object" && value !== null && field in value;
  if (has("groundtruth") || has("right_context")) return fromCrossCode(parse(CrossCodeRow, "CrossCodeEval"));
  if (has("canonical_solution") || has("entry_point")) {
    return fromInfilling(parse(InfillingRow, "HumanEval infilling"));
  }
  throw unreadable(
    place,
    "expected an object with `groundtruth` (CrossCodeEval) or `canonical_solution` (HumanEval infilling)",
  );
}
