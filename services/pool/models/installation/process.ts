import { fork } from "node:child_process";
import { once } from "node:events";
import { TandemError } from "#proto/errors";
import { builtFile } from "../../built-file.ts";
import type { HubOptions } from "../hub/repository.ts";
import type { LocalModel, Shelf } from "../shelf.ts";
import type { FolderSource, HubSource } from "../spec.ts";
import type { Order, Outcome, Report } from "./messages.ts";

/** In the `background`, the work gets only the time that a serving model leaves. */
export type InstallOptions = HubOptions & { background?: boolean | undefined };

/** Downloading and parsing a tokenizer take tens of megabytes each, which only the end of a process gives back. */
export async function installInChild(
  source: HubSource | FolderSource,
  shelf: Shelf,
  { hubUrl, hubToken, patience, onProgress, background }: InstallOptions,
  signal: AbortSignal,
): Promise<LocalModel> {
  signal.throwIfAborted();
  const child = fork(builtFile("models/installation/child.js"), {
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const received: { outcome?: Outcome } = {};
  child.on("message", (report: Report) => {
    if (report.kind === "progress") onProgress?.(report.progress);
    else received.outcome = report;
  });
  // A failure to send shows below, as a process that ended without an outcome.
  child.send({ source, shelf, hub: { hubUrl, hubToken, patience }, background } satisfies Order, () => {});

  const stop = (): void => void child.kill();
  signal.addEventListener("abort", stop);
  const [status, killedBy] = await once(child, "close").finally(() =>
    signal.removeEventListener("abort", stop),
  );
  signal.throwIfAborted();
  const { outcome } = received;
  if (outcome?.kind === "installed") return outcome.model;
  if (outcome) throw new TandemError(outcome.code, outcome.message);
  throw new TandemError(
    "internal",
    `Preparing ${source.name} was cut short (${killedBy ?? `status ${status}`}).`,
  );
}
