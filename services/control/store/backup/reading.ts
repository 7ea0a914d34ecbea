import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { createGunzip } from "node:zlib";
import { TandemError } from "#proto/errors";
import { schemaVersion } from "../migrate.ts";
import { type BackupSummary, formatName, formatVersion, Header, Line } from "./format.ts";

export type Visitor = {
  table(name: string, columns: string[]): Promise<void>;
  rows(rows: unknown[][]): Promise<void>;
};

const longestLine = 2 ** 28;

export const damaged = (path: string, reason: string, cause?: unknown): TandemError =>
  new TandemError("file-unreadable", `The backup ${path} is damaged: ${reason}. Nothing was restored.`, {
    cause,
  });
const foreign = (path: string): TandemError =>
  new TandemError("file-unreadable", `${path} is not a Tandem backup.`);

async function* readValues(path: string): AsyncGenerator<unknown> {
  const text = pipeline(createReadStream(path), createGunzip({ chunkSize: 2 ** 18 }), () => {}).setEncoding(
    "utf8",
  );
  let begun = false;
  let rest = "";
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      const [first, ...others] = chunk.split("\n");
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? "";
      if (rest.length > longestLine) throw new Error("a line has no end");
      for (const line of lines) {
        yield JSON.parse(line);
        begun = true;
      }
    }
  } catch (cause) {
    const { code, syscall, message } = cause as NodeJS.ErrnoException;
    const reasons: Record<string, string> = { ENOENT: "there is no such file", EISDIR: "it is a folder" };
    if (syscall)
      throw new TandemError("file-unreadable", `Cannot read ${path}: ${reasons[`${code}`] ?? code}.`, {
        cause,
      });
    if (code === "Z_BUF_ERROR") throw damaged(path, "it is cut short", cause);
    if (!begun && (cause instanceof SyntaxError || /header check/.test(message))) throw foreign(path);
    // A parser's message quotes the text, which may hold a credential.
    throw damaged(path, cause instanceof SyntaxError ? "a line is not JSON" : message);
  }
}

function readHeader(path: string, value: unknown): Header {
  const { format, version = 0, schema = 0 } = Object(value) as Partial<Header>;
  if (format !== formatName) throw foreign(path);
  if (version > formatVersion || schema > schemaVersion) {
    throw new TandemError(
      "store-too-new",
      `${path} was written by a newer version of Tandem (format ${version}, schema ${schema}; this one knows up to ${formatVersion} and ${schemaVersion}). Nothing was restored.`,
    );
  }
  const header = Header.safeParse(value).data;
  if (!header) throw damaged(path, "its first line is not valid");
  return header;
}

/** By its first line alone, whichever version wrote it. */
export async function isBackup(path: string): Promise<boolean> {
  try {
    for await (const value of readValues(path)) return Object(value).format === formatName;
  } catch {}
  return false;
}

/** Resolves only when the whole file has been found sound, which gzip's checksum tells at its very end. */
export async function readBackup(
  path: string,
  signal: AbortSignal,
  visitor?: Visitor,
): Promise<BackupSummary> {
  const counts = new Map<string, number>();
  let header: Header | undefined;
  let current: { table: string; columns: string[] } | undefined;
  let end: Record<string, number> | undefined;
  for await (const value of readValues(path)) {
    signal.throwIfAborted();
    if (!header) {
      header = readHeader(path, value);
      continue;
    }
    const line = Line.safeParse(value).data;
    if (!line || end) throw damaged(path, "it has a line that does not belong");
    if ("end" in line) end = line.end;
    else if ("table" in line) {
      current = line;
      counts.set(line.table, counts.get(line.table) ?? 0);
      await visitor?.table(line.table, line.columns);
    } else {
      if (!current || line.rows.some((row) => row.length !== current?.columns.length))
        throw damaged(path, "a row does not fit its table");
      counts.set(current.table, (counts.get(current.table) ?? 0) + line.rows.length);
      await visitor?.rows(line.rows);
    }
  }
  if (!header) throw foreign(path);
  if (!end) throw damaged(path, "it is cut short");
  if (!isDeepStrictEqual(Object.fromEntries(counts), end)) throw damaged(path, "rows are missing");
  return { createdAt: header.createdAt, schema: header.schema, rows: end };
}
