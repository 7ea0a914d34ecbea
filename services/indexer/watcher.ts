import { type FSWatcher, watch as watchFolder } from "node:fs";
import { join } from "node:path";
import type { Territory } from "./sources/source.ts";

/** A save or a checkout is many events. */
const gatherMs = 150;
/** Looking often is for trees that cannot be watched. Looking seldom catches what network drives never announce. */
const oftenMs = 2_000;
const seldomMs = 60_000;
/** The watches are shared with the developer's editor, which must not run out. */
const maxFolders = 8_000;

export type Watcher = {
  /** Called after each run, with nothing if it failed. `costMs` is how long the next one may take. */
  follow(territory: Territory | undefined, costMs: number): void;
  close(): void;
};

type Options = { onChange(): void; onLimit(cause: string): void; watch?: typeof watchFolder };

/** Calls `onChange` when a repository may have changed. */
export function createWatcher({ onChange, onLimit, watch = watchFolder }: Options): Watcher {
  const watches = new Map<string, FSWatcher>();
  let ignored = new Set<string>();
  let isLimited = false;
  let due: { timer: NodeJS.Timeout; atMs: number } | undefined;

  function lookIn(delayMs: number): void {
    const atMs = performance.now() + delayMs;
    if (due && due.atMs <= atMs) return;
    clearTimeout(due?.timer);
    const look = (): void => {
      due = undefined;
      onChange();
    };
    due = { timer: setTimeout(look, delayMs).unref(), atMs };
  }

  function drop(isDropped: (folder: string) => boolean): void {
    for (const folder of [...watches.keys()].filter(isDropped)) {
      watches.get(folder)?.close();
      watches.delete(folder);
    }
  }

  function giveUp(cause: string): void {
    isLimited = true;
    drop(() => true);
    onLimit(cause);
  }

  function onEvent(folder: string, type: string, name: string | null): void {
    const path = join(folder, name ?? "");
    if (ignored.has(path)) return;
    // A watch stays with a folder that is moved or deleted, and misses the one that takes its place.
    if (type === "rename" && watches.has(path)) drop((other) => join(other, "/").startsWith(join(path, "/")));
    else if (type === "rename" && name && folder.endsWith(name)) drop((other) => other === folder);
    lookIn(gatherMs);
  }

  function add(folder: string): void {
    try {
      const handle = watch(folder, { persistent: false }, (type, name) => onEvent(folder, type, name));
      watches.set(
        folder,
        handle.on("error", () => drop((other) => other === folder)),
      );
      // It may have changed between the run's look and now.
      lookIn(gatherMs);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT" && code !== "EACCES") giveUp(`the system has no more watches to give (${code})`);
    }
  }

  return {
    follow(territory, costMs) {
      const folders = new Set(territory?.folders ?? watches.keys());
      ignored = new Set(territory?.ignored);
      drop((folder) => !folders.has(folder));
      if (!isLimited && folders.size > maxFolders) giveUp(`it has more than ${maxFolders} folders`);
      for (const folder of folders) if (!isLimited && !watches.has(folder)) add(folder);
      // A name that is not UTF-8 cannot be given to `watch`.
      const isBlind =
        isLimited || !territory || territory.folders.some((folder) => folder.includes("\uFFFD"));
      lookIn(isBlind ? Math.min(seldomMs, Math.max(oftenMs, 5 * costMs)) : seldomMs);
    },
    close() {
      clearTimeout(due?.timer);
      drop(() => true);
    },
  };
}
