import { readFileSync } from "node:fs";
import { posix } from "node:path";

/** A system file's text, or nothing where this system has no such file. */
export type ReadSystemFile = (path: string) => string | undefined;

export const readSystemFile: ReadSystemFile = (path) => {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
};

/** The process's cgroup and each one above it, for both versions: a limit on any of them binds. */
function cgroupFolders(read: ReadSystemFile, controller: string): string[] {
  const folders: string[] = [];
  for (const line of (read("/proc/self/cgroup") ?? "").split("\n")) {
    const [, controllers, path] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
    if (controllers === undefined || path === undefined) continue;
    if (controllers !== "" && !controllers.split(",").includes(controller)) continue;
    const mount = controllers === "" ? "/sys/fs/cgroup" : `/sys/fs/cgroup/${controller}`;
    for (let at = path; at !== "/"; at = posix.dirname(at)) folders.push(mount + at);
    folders.push(mount);
  }
  return folders;
}

const least = (values: number[]): number => Math.min(...values.filter((value) => !Number.isNaN(value)));

/** The CPU quota in cores; Infinity when there is none. */
export function cpuQuota(read: ReadSystemFile): number {
  return least(
    cgroupFolders(read, "cpu").map((folder) => {
      const [quota, period] = read(`${folder}/cpu.max`)?.split(" ") ?? [
        read(`${folder}/cpu.cfs_quota_us`),
        read(`${folder}/cpu.cfs_period_us`),
      ];
      return Number(quota) > 0 ? Number(quota) / Number(period) : Number.NaN;
    }),
  );
}

/** Bytes left under the memory limit, counting file cache as free; Infinity when there is no limit. */
export function memoryRoom(read: ReadSystemFile): number {
  return least(
    cgroupFolders(read, "memory").map((folder) => {
      const limit = Number(read(`${folder}/memory.max`) ?? read(`${folder}/memory.limit_in_bytes`));
      const used = /^(?:anon|total_rss) (\d+)$/m.exec(read(`${folder}/memory.stat`) ?? "")?.[1];
      return limit - Number(used ?? 0);
    }),
  );
}
