import { userInfo } from "node:os";
import { callInProcess } from "#services/control/http/in-process";
import { openIdleIndexing } from "#services/indexer/idle";
import { openControl } from "../control.ts";
import type { Settings } from "../settings/table.ts";
import type { Connection } from "./client.ts";

/** A container may run under a user id that has no name. */
function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    return `${process.getuid?.()}`;
  }
}

/** Whoever can open the database is its operator. A running server learns of changes through the directory. */
export async function connectLocally(settings: Settings): Promise<Connection> {
  const control = await openControl(settings, openIdleIndexing({ dataDir: settings.dataDir }));
  const send = await callInProcess(control, { role: "operator", name: `cli:${accountName()}` });
  return { send, close: control.close };
}
