import type { Clock } from "#proto/clock";
import type { Indexes } from "#proto/repositories";
import { fingerprint } from "./documents/fingerprint.ts";

const patienceMs = 100;

/** Changes whenever one of the tenant's snapshots does. Undefined when the index fails or is slow to say. */
export function readIndexVersion(
  indexes: Indexes | undefined,
  tenant: string,
  clock: Clock,
): Promise<string | undefined> {
  if (!indexes) return Promise.resolve("");
  const read = async (): Promise<string> => {
    const repositories = await indexes.of(tenant).repositories();
    return fingerprint(repositories.map(({ name, snapshot }) => [name, snapshot]).sort());
  };
  return new Promise((resolve) => {
    const cancel = clock.after(patienceMs, async () => resolve(undefined));
    read()
      .then(resolve, () => resolve(undefined))
      .finally(cancel);
  });
}
