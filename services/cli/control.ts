import { openDatabase } from "#infra/sql/database";
import type { Indexing } from "#proto/indexing";
import { type Control, createControl } from "#services/control/control";
import { migrate } from "#services/control/store/store";
import { readReach } from "./repository-settings.ts";
import type { Settings } from "./settings/table.ts";
import { say } from "./terminal/output.ts";

/** Opens and migrates the database. `close` closes it too. */
export async function openControl(settings: Settings, indexing: Indexing): Promise<Control> {
  const { dataDir, databaseUrl, retentionDays, refreshMinutes } = settings;
  const store = await openDatabase({ dataDir, databaseUrl });
  try {
    await migrate(store);
    const repositoryRules = { ...readReach(settings), refreshMinutes };
    const control = await createControl({ store, indexing, retentionDays, repositoryRules, say });
    return { ...control, close: () => control.close().finally(() => store.close()) };
  } catch (error) {
    await store.close();
    throw error;
  }
}
