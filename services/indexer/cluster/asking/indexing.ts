import { isDeepStrictEqual } from "node:util";
import { defaultTenant } from "#proto/caller";
import type { IndexQueue } from "#proto/index-queue";
import type { Exclusions, Indexing, SourceRef } from "#proto/indexing";
import type { RecordChange } from "#proto/snapshots";
import {
  createComplaint,
  deleteReplaced,
  keyOf,
  type Shared,
  statusOf,
  type TellAssemblers,
  visible,
  withExclusions,
} from "../records.ts";
import { admit } from "./admission.ts";
import { createKeeping } from "./keeping.ts";
import { createLines } from "./lines.ts";

const forgetMs = 2_000;

export type AskingOptions = Shared & {
  queue: IndexQueue;
  check: Indexing["check"];
  tellAssemblers: TellAssemblers;
  /** The operator's, for every tenant. */
  exclude: string[];
};

/** Control's side of indexing, when indexers are other processes. */
export function createQueuedIndexing(options: AskingOptions): Indexing & { close(): void } {
  const { register, objects, queue, check, tellAssemblers, exclude, say } = options;
  const lines = createLines(options, queue);
  const keeping = createKeeping({ ...options, isAwaited: lines.has, remove: forget });
  const complaint = createComplaint(say, "repositories' indexes will follow later");
  let folderExclusions: Exclusions | undefined;
  let isClosed = false;

  // The operator's come last, so that a tenant's negations cannot undo them.
  const withOwn = ({ excludedPaths, excludedLanguages }: Exclusions): Exclusions => ({
    excludedPaths: [...excludedPaths, ...exclude],
    excludedLanguages,
  });

  async function discard(key: string, change: RecordChange): Promise<void> {
    if (change.before?.snapshot && !change.after?.snapshot)
      await Promise.all([deleteReplaced(objects, change), tellAssemblers(key, forgetMs)]);
  }

  async function forget(ref: SourceRef): Promise<void> {
    const key = keyOf(ref);
    const removal = register.change(key, () => undefined).finally(() => lines.drop(key));
    await removal
      .then((change) => discard(key, change))
      .finally(() => queue.withdraw(ref.tenant, (source) => source === ref.source).catch(complaint.raise));
  }

  async function shareFolderExclusions(excluded: Exclusions): Promise<void> {
    await register.catchUp();
    if (!isDeepStrictEqual(register.folderExclusions(), excluded))
      await register.setFolderExclusions(excluded);
    for (const key of register
      .copyOf(defaultTenant)
      .filter(({ folder }) => folder)
      .map(keyOf))
      await discard(key, await register.change(key, (record) => record && withExclusions(record, excluded)));
  }

  const lacksFolderExclusions = (): boolean => !!folderExclusions && !register.folderExclusions();

  return {
    check,
    hasDrifted: () => keeping.hasDrifted() || lacksFolderExclusions(),

    async keepOnly(request) {
      if (folderExclusions && lacksFolderExclusions()) await shareFolderExclusions(folderExclusions);
      return keeping.keepOnly(request);
    },

    async index(asked) {
      const [key, job] = [keyOf(asked), { ...asked, ...withOwn(asked) }];
      const change = await register
        .change(key, (record) => admit(record, job, Date.now()))
        .catch(complaint.raise);
      if (isClosed || change?.after?.occasion?.id !== job.occasion.id) return { kind: "dropped" };
      complaint.clear();
      void discard(key, change);
      return lines.wait({ format: 1, run: change.after.asked, job });
    },

    async status({ tenant }) {
      // While NATS is away, the copy says what was last known.
      await register.catchUp().catch(() => {});
      return visible(register.copyOf(tenant)).map(statusOf);
    },

    excludeFromFolders(exclusions) {
      folderExclusions = withOwn(exclusions);
      return shareFolderExclusions(folderExclusions);
    },

    // The row is gone by now, so `keepOnly` finishes what NATS cannot do at once.
    remove: (source) => forget(source).catch(complaint.raise),

    async removeTenant({ tenant }) {
      await register.catchUp().catch(complaint.raise);
      const sources = register.copyOf(tenant).filter(({ folder }) => !folder);
      await Promise.all(sources.map(forget)).catch(complaint.raise);
    },

    close() {
      isClosed = true;
      lines.close();
    },
  };
}
