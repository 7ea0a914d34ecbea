import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { SharedSnapshot } from "#proto/snapshots";
import { deleteFolder } from "../../tenants/places.ts";
import { deleteReplaced, type Shared } from "../records.ts";
import { downloadSnapshot, keyOfObject } from "../transfer.ts";

/** While runs upload, the store is expected to hold more than the records name. */
const [busySurveyMs, idleSurveyMs, routineSurveyMs] = [30_000, 4_000, 600_000];

/** Keeps the object store to what the records name. Every indexer does, and no step depends on a clock. */
export function createCollector({ register, objects, say }: Shared, workDir: string) {
  const verifying = new Set<string>();
  let surveyedAtMs = performance.now();

  /** Control then finds the snapshot missing, and asks for a run. */
  async function withdraw(key: string, { edition }: SharedSnapshot): Promise<void> {
    const change = await register.change(key, (record) =>
      record?.snapshot?.edition === edition ? { ...record, snapshot: undefined } : record,
    );
    if (change.after === change.before) return;
    say(`warning: the snapshot of ${change.after?.name} is lost or damaged, and will be built again`);
    await deleteReplaced(objects, change);
  }

  /** Read after the survey: an object whose claim has ended without naming it can never be named. */
  async function deleteOrphans(key: string, names: string[]): Promise<void> {
    const record = await (key ? register.read(key) : undefined)?.catch((error) => {
      if (error.code !== "store-too-new") throw error;
      return "newer" as const;
    });
    if (record === "newer") return;
    const named = new Set(record?.snapshot?.parts.map(({ object }) => object));
    if (!record?.claim) for (const name of names) if (!named.has(name)) await objects.delete(name);
  }

  async function collect(): Promise<void> {
    await register.catchUp();
    const records = [...register.copy()];
    const whole = new Set(await objects.survey());
    for (const [key, { snapshot }] of records) {
      if (snapshot?.parts.some(({ object }) => !whole.has(object))) await withdraw(key, snapshot);
      for (const { object } of snapshot?.parts ?? []) whole.delete(object);
    }
    const others = [...whole];
    for (const key of new Set(others.map(keyOfObject)))
      await deleteOrphans(
        key,
        others.filter((name) => keyOfObject(name) === key),
      );
    await register.compact();
  }

  return {
    collect,

    async collectIfDue(): Promise<void> {
      const records = [...register.copy().values()];
      const size = await objects.compare(records.flatMap(({ snapshot }) => snapshot?.parts ?? []));
      const isBusy = size === "more" && records.some(({ claim }) => claim);
      const waitMs = size === "same" ? routineSurveyMs : isBusy ? busySurveyMs : idleSurveyMs;
      if (performance.now() - surveyedAtMs < waitMs) return;
      await collect().finally(() => (surveyedAtMs = performance.now()));
    },

    /** An assembler may only read, so its word that a snapshot is damaged is checked here. */
    async verify(key: string, signal: AbortSignal): Promise<void> {
      const snapshot = register.copy().get(key)?.snapshot;
      if (!snapshot || verifying.has(key)) return;
      const dir = join(workDir, randomUUID());
      verifying.add(key);
      try {
        await downloadSnapshot(objects, snapshot, { dir }, signal);
      } catch (error) {
        if ((error as { code?: string }).code === "checksum-mismatch") await withdraw(key, snapshot);
      } finally {
        verifying.delete(key);
        await deleteFolder(dir);
      }
    },
  };
}
