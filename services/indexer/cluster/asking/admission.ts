import type { IndexJob } from "#proto/indexing";
import type { SourceRecord } from "#proto/snapshots";
import { withExclusions } from "../records.ts";

/** Controls read a row within moments of each other. Later than this, an old revision means a restored backup. */
const overlapMs = 30_000;

/** The record once a control has asked for `job`. It stays as it is when another control has asked first. */
export function admit(record: SourceRecord | undefined, job: IndexJob, nowMs: number): SourceRecord {
  const { tenant, source, name, url, occasion, excludedPaths, excludedLanguages } = job;
  const excluded = { excludedPaths, excludedLanguages };
  const asking = { occasion, changedAtMs: nowMs };
  if (!record) return { format: 1, tenant, source, name, url, excluded, asked: 1, done: 0, ...asking };
  const isRecent = nowMs - record.changedAtMs < overlapMs;
  const isSame = record.occasion?.id === occasion.id && (isRecent || record.done < record.asked);
  if (isSame && JSON.stringify(record.excluded) === JSON.stringify(excluded)) return record;
  if (isRecent && occasion.revision < (record.occasion?.revision ?? 0)) return record;
  return { ...withExclusions(record, excluded), asked: record.asked + 1, ...asking };
}
