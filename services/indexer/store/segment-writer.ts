import { closeSync, fsyncSync, openSync } from "node:fs";
import Database from "libsql";
import type { FileRecord } from "../content/record.ts";
import { formatVersion, indexes, stemOf, tables } from "./format.ts";

export type SegmentWriter = { add(record: FileRecord): void; finish(): void; close(): void };

/** No journal is kept: until a snapshot names the file, nobody reads it, and the next run clears it away. */
export function createSegment(path: string): SegmentWriter {
  const database = new Database(path);
  database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -16000;
    PRAGMA user_version = ${formatVersion}; BEGIN; ${tables}`);
  // One call carries all of a file's rows, since each call into the library costs more than a row does.
  const insert = (table: string, columns: number) => {
    const values = Array.from({ length: columns }, (_, column) => `value ->> ${column}`).join(", ");
    const statement = database.prepare(`INSERT INTO ${table} SELECT NULL, ${values} FROM json_each(?)`);
    return (rows: unknown[][]): void => void statement.run([JSON.stringify(rows)]);
  };
  const [addFiles, addChunks, addDefinitions] = [
    insert("files", 10),
    insert("chunks", 5),
    insert("definitions", 6),
  ];
  let [file, nextChunk] = [0, 1];

  return {
    add(record) {
      file++;
      const head = [record.path, stemOf(record.path), record.stamp, record.bytes];
      if ("skip" in record)
        return addFiles([[...head, null, 0, record.skip.reason, record.skip.detail, nextChunk, 0]]);
      const { digest, lines, chunks, definitions } = record;
      addFiles([[...head, digest, lines, null, null, nextChunk, chunks.length]]);
      addChunks(chunks.map(({ startLine, endLine, terms, text }) => [file, startLine, endLine, terms, text]));
      addDefinitions(
        definitions.map((each) => [file, each.name, each.kind, each.container, each.line, each.signature]),
      );
      nextChunk += chunks.length;
    },
    finish() {
      database.exec(`${indexes} COMMIT; PRAGMA shrink_memory;`);
      const descriptor = openSync(path, "r+");
      try {
        fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
    },
    close: () => void database.close(),
  };
}
