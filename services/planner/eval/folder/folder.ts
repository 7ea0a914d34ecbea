import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { TandemError } from "#proto/errors";
import { ModelFacts } from "#proto/pool";
import { Journal } from "./journal.ts";

const RunRecord = z.object({
  version: z.literal(1),
  /** As measured when the folder was first used. Prompts are sized by them, so they stay. */
  models: z.object({ small: ModelFacts, large: ModelFacts }).optional(),
  minutes: z.number(),
  /** The process that is using the folder. */
  pid: z.int().optional(),
});
type RunRecord = z.infer<typeof RunRecord>;
export type Models = NonNullable<RunRecord["models"]>;

const recordName = "run.json";

function readRecord(folder: string): RunRecord {
  const path = join(folder, recordName);
  if (!existsSync(path)) {
    if (readdirSync(folder).length === 0) return { version: 1, minutes: 0 };
    const message = `${folder} holds files that are not an evaluation's. Give --out a new or empty folder.`;
    throw new TandemError("invalid-setting", message);
  }
  try {
    return RunRecord.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (cause) {
    const message = `${path} is damaged, or from another version of Tandem. Choose another --out.`;
    throw new TandemError("file-unreadable", message, { cause });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

const describe = ({ name, family, weightsMb, promptTokens }: ModelFacts): string =>
  `${name} (${Math.round(weightsMb)} MB, format ${family}, prompts of ${promptTokens} tokens)`;

/** Where a run keeps its journal and its reports. It serves one pair of models, and any repositories. */
export class RunFolder {
  readonly path: string;
  readonly journal: Journal;
  readonly #record: RunRecord;
  readonly #openedMs = performance.now();

  constructor(path: string) {
    this.path = path;
    try {
      mkdirSync(path, { recursive: true });
    } catch (cause) {
      const message = `Cannot use ${path} as the output folder: ${(cause as Error).message}`;
      throw new TandemError("invalid-setting", message, { cause });
    }
    const { pid, ...record } = readRecord(path);
    if (pid !== undefined && pid !== process.pid && isRunning(pid)) {
      const message = `Process ${pid} is using ${path}. If it is no evaluation, remove "pid" from ${recordName} there.`;
      throw new TandemError("invalid-setting", message);
    }
    this.#record = record;
    this.#save(process.pid);
    // Inside a repository, the answers kept here must not be indexed, cut into cases or committed.
    this.write(".gitignore", "*\n");
    this.journal = new Journal(join(path, "journal.jsonl"));
  }

  get models(): Models | undefined {
    return this.#record.models;
  }

  /** Of every run in this folder. */
  get minutes(): number {
    return this.#record.minutes + (performance.now() - this.#openedMs) / 60_000;
  }

  /** Returns the facts that the folder was begun with, and refuses other models. */
  pin(models: Models): Models {
    this.#record.models ??= models;
    for (const tier of ["small", "large"] as const) {
      const [then, now] = [describe(this.#record.models[tier]), describe(models[tier])];
      if (then === now) continue;
      const message = `${this.path} holds a run whose ${tier} tier was ${then}, not ${now}. Choose another --out.`;
      throw new TandemError("invalid-setting", message);
    }
    this.#save(process.pid);
    return this.#record.models;
  }

  /** A reader sees the old file or the new one, never half of one. Returns its path. */
  write(name: string, text: string): string {
    const path = join(this.path, name);
    writeFileSync(`${path}.partial`, text);
    renameSync(`${path}.partial`, path);
    return path;
  }

  close(): void {
    this.#save(undefined);
  }

  #save(pid: number | undefined): void {
    this.write(recordName, `${JSON.stringify({ ...this.#record, minutes: this.minutes, pid }, null, 2)}\n`);
  }
}
