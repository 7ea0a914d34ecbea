import type { ErrorCode } from "#proto/errors";
import type { HubOptions } from "../hub/repository.ts";
import type { Progress } from "../progress.ts";
import type { LocalModel, Shelf } from "../shelf.ts";
import type { FolderSource, HubSource } from "../spec.ts";

/** Sent as a message, because the hub's token must not show in the list of processes. */
export type Order = {
  source: HubSource | FolderSource;
  shelf: Shelf;
  hub: Omit<HubOptions, "onProgress">;
  background: boolean | undefined;
};

export type Outcome =
  { kind: "installed"; model: LocalModel } | { kind: "failed"; code: ErrorCode; message: string };
export type Report = Outcome | { kind: "progress"; progress: Progress };
