import { randomUUID } from "node:crypto";
import type { RecordChange, SourceRecord, SourceRegister } from "#proto/snapshots";

export type Claim = {
  /** As it was when the claim was made. */
  record: SourceRecord;
  /** Aborts when the source is removed, another run claims it, or `isWanted` no longer holds. */
  lost: AbortSignal;
  /** Changes nothing, and gives undefined, once the claim is lost. */
  write(fields: Partial<SourceRecord>): Promise<RecordChange | undefined>;
  /** Never rejects. What it cannot write is made good by the next run. */
  release(fields?: Partial<SourceRecord>): Promise<void>;
};

/** Takes a source from whoever had it. Each later write is conditional, so a run that was frozen can do no harm. */
export async function claimSource(
  register: SourceRegister,
  key: string,
  isWanted: (record: SourceRecord) => boolean,
): Promise<Claim | undefined> {
  const claim = randomUUID();
  const { after } = await register.change(key, (record) => {
    if (!record || !isWanted(record)) return record;
    return {
      ...record,
      claim,
      takeovers: (record.takeovers ?? 0) + (record.claim ? 1 : 0),
      progress: undefined,
    };
  });
  if (after?.claim !== claim) return undefined;
  const isHeld = (record?: SourceRecord): record is SourceRecord =>
    record?.claim === claim && isWanted(record);
  const loss = new AbortController();
  const stopWatching = register.onChange((changed) => {
    if (changed === key && !isHeld(register.copy().get(key))) loss.abort();
  });

  return {
    record: after,
    lost: loss.signal,
    async write(fields) {
      const change = await register.change(key, (record) =>
        isHeld(record) ? { ...record, ...fields } : record,
      );
      return change.after === change.before ? undefined : change;
    },
    async release(fields) {
      stopWatching();
      const free = { claim: undefined, takeovers: undefined, isIndexing: undefined, progress: undefined };
      await register
        .change(key, (record) =>
          record?.claim === claim ? { ...record, ...free, ...(isWanted(record) && fields) } : record,
        )
        .catch(() => {});
    },
  };
}
