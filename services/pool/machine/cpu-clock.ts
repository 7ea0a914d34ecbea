import { cpus } from "node:os";
import { readSystemFile } from "./cgroup.ts";

/** Running totals, in milliseconds. */
export type CpuClock = {
  wallMs(): number;
  /** Spent by all this process's threads. */
  ownMs(): number;
  /** Left unused, over all cores. */
  idleMs(): number;
};

const msPerTick = 10;

export const systemCpuClock: CpuClock = {
  wallMs: () => performance.now(),
  ownMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  idleMs() {
    // `cpus()` also reads each core's frequency, which is slow on Linux.
    const ticks = /^cpu +\d+ \d+ \d+ (\d+) (\d+)/.exec(readSystemFile("/proc/stat") ?? "");
    if (ticks) return (Number(ticks[1]) + Number(ticks[2])) * msPerTick;
    return cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0);
  },
};
