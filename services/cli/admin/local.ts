import { callInProcess } from "#services/control/http/in-process";
import { openIdleIndexing } from "#services/indexer/idle";
import { openControl } from "../control.ts";
import { localActor } from "../local-actor.ts";
import type { Settings } from "../settings/table.ts";
import type { Connection } from "./client.ts";

/** Whoever can open the database is its operator. A running server learns of changes through the directory. */
export async function connectLocally(settings: Settings): Promise<Connection> {
  const control = await openControl(settings, openIdleIndexing({ dataDir: settings.dataDir }));
  const send = await callInProcess(control, { role: "operator", name: localActor() });
  return { send, close: control.close };
}
