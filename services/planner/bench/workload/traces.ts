import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { TandemError } from "#proto/errors";

/** The format of josephg/editing-traces. A patch is a position and a count to delete, in code points, and text. */
const TraceFile = z.object({
  startContent: z.string(),
  txns: z.array(z.object({ patches: z.array(z.tuple([z.int().min(0), z.int().min(0), z.string()])) })),
});
export type Trace = z.infer<typeof TraceFile> & { name: string };

/** The format has no file names, and a server needs one to know the language. */
const extensions = { rust: "rs", svelte: "svelte" };

export async function readTraces(folder: string): Promise<Trace[]> {
  const names = await readdir(folder).catch((cause: Error) => {
    throw new TandemError("file-unreadable", `Cannot read ${folder}: ${cause.message}`, { cause });
  });
  const files = names.filter((name) => /\.json(\.gz)?$/.test(name)).sort();
  if (files.length === 0) {
    throw new TandemError("invalid-setting", `--traces: there is no .json or .json.gz file in ${folder}.`);
  }
  return Promise.all(files.map((file) => readTrace(folder, file)));
}

async function readTrace(folder: string, file: string): Promise<Trace> {
  const path = join(folder, file);
  const stem = file.replace(/\.json(\.gz)?$/, "");
  const extension = Object.entries(extensions).find(([language]) => stem.startsWith(language))?.[1];
  try {
    const bytes = await readFile(path);
    const json = JSON.parse((file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString());
    return { ...TraceFile.parse(json), name: extension ? `${stem}.${extension}` : stem };
  } catch (cause) {
    const why = cause instanceof z.ZodError ? "it needs startContent and txns" : (cause as Error).message;
    throw new TandemError("file-unreadable", `${path} is not an editing trace: ${why}.`, { cause });
  }
}

export type Edit = { text: string; cursor: number; cursors: number };

/** The document after each transaction, with the cursor at the end of what its last patch inserted. */
export function* replayEdits(trace: Trace): Generator<Edit> {
  const surrogate = /[\ud800-\udfff]/;
  let text = trace.startContent;
  let astral = surrogate.test(text);
  let cursor = 0;
  const offset = (points: number): number => (astral ? [...text].slice(0, points).join("").length : points);
  for (const { patches } of trace.txns) {
    for (const [position, deleted, inserted] of patches) {
      const start = offset(position);
      text = text.slice(0, start) + inserted + text.slice(offset(position + deleted));
      cursor = start + inserted.length;
      astral ||= surrogate.test(inserted);
    }
    yield { text, cursor, cursors: patches.length };
  }
}
