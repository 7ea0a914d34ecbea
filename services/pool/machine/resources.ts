import { execFileSync } from "node:child_process";
import { availableParallelism, freemem, totalmem } from "node:os";
import { cpuQuota, memoryRoom, type ReadSystemFile, readSystemFile } from "./cgroup.ts";

export type Machine = { cores: number; freeMemoryMb: number };

/** Linux's physical cores among the `logical` ones that this process may use, within its cgroup's quota. */
export function countLinuxCores(read: ReadSystemFile, logical: number): number {
  const ranges = /^Cpus_allowed_list:\s*(\S+)/m.exec(read("/proc/self/status") ?? "")?.[1]?.split(",") ?? [];
  const cores = new Set<string>();
  for (const range of ranges) {
    const [first = 0, last = first] = range.split("-").map(Number);
    for (let cpu = first; cpu <= last; cpu++) {
      const siblings = read(`/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`);
      if (siblings) cores.add(siblings);
    }
  }
  return Math.max(1, Math.floor(Math.min(cores.size || logical, logical, cpuQuota(read))));
}

/** Threads wait for the slowest at every operation, so second hyperthreads and efficiency cores do not count. */
function countCores(): number {
  const logical = availableParallelism();
  if (process.platform === "linux") return countLinuxCores(readSystemFile, logical);
  const assumed = logical > 4 ? Math.floor(logical / 2) : logical;
  if (process.platform !== "darwin") return assumed;
  try {
    const fast = execFileSync("/usr/sbin/sysctl", ["-n", "hw.perflevel0.physicalcpu"], { stdio: "pipe" });
    return Number(fast) || assumed;
  } catch {
    return assumed;
  }
}

export function measureMachine(): Machine {
  // macOS fills spare memory with caches and reports almost none as free.
  const free = process.platform === "darwin" ? Math.max(freemem(), totalmem() / 2) : freemem();
  return {
    cores: countCores(),
    freeMemoryMb: Math.floor(Math.min(free, memoryRoom(readSystemFile)) / 2 ** 20),
  };
}
