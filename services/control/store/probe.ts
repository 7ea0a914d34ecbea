import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type { Store } from "./store.ts";

const patienceMs = 2000;

export function isReachable({ db }: Store): Promise<boolean> {
  const answered = sql`select 1`.execute(db).then(Boolean, () => false);
  return Promise.race([answered, sleep(patienceMs, false, { ref: false })]);
}
