import { hash } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { defaultPolicy } from "#proto/policy";
import { createAccess } from "../access/access.ts";

const empty = { tenants: [], keys: [], removedTenants: [], removedKeys: [] };

/** A directory that serves one change a page. `state` is "up", "down" or "hung". A key's text is also its id. */
export function scriptedDirectory() {
  const log = [];
  const reachable = async () => {
    if (directory.state === "hung") await new Promise(() => {});
    if (directory.state === "down") throw new Error("connection refused");
  };
  const directory = {
    state: "up",
    reads: 0,
    spent: [],
    putTenant: (tenant, policy = {}, suspended = false) =>
      log.push({ tenants: [{ tenant, name: tenant, suspended, policy: { ...defaultPolicy, ...policy } }] }),
    putKey: (key, fields) =>
      log.push({ keys: [{ id: key, hash: hash("sha256", key, "base64url"), ...fields }] }),
    removeKey: (key) => log.push({ removedKeys: [key] }),
    removeTenant: (tenant) => log.push({ removedTenants: [tenant] }),
    restore: () => log.push({ reset: true }),
    async changes({ since = "0" }) {
      directory.reads++;
      await reachable();
      const next = Math.min(log.length, Number(since) + 1);
      return { ...empty, reset: false, ...log[since], cursor: String(next), more: next < log.length };
    },
    spending: () => reachable().then(() => directory.spent),
  };
  return directory;
}

/** Access over `directory`, under fake timers. It closes with the test. */
export async function openAccess(directory, options = {}) {
  vi.useFakeTimers();
  const said = [];
  const opening = createAccess({
    directory,
    adminKey: "admin-key",
    say: (line) => said.push(line),
    ...options,
  });
  if (directory.state === "hung") await vi.advanceTimersByTimeAsync(2000);
  const access = await opening;
  onTestFinished(() => {
    access.close();
    vi.useRealTimers();
  });
  return { access, said };
}
