import { cpus } from "node:os";
import { readSystemFile } from "./cgroup.ts";

/** Running totals, in milliseconds. */
export type CpuClock = {
  wallMs(): number;
  /** Spent by all this process's threads. */
  ownMs(): number;
  /** Over all cores: left unused, and withheld by a hypervisor. Dearer to read than the others. */
  machine(): { idleMs: number; stolenMs: number };
};

const msPerTick = 10;

export const systemCpuClock: CpuClock = {
  wallMs: () => performance.now(),
  ownMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  machine() {
    // `cpus()` also reads each core's frequency, which is slow on Linux.
    const ticks = /^cpu +(?:\d+ ){3}(\d+) (\d+) \d+ \d+ (\d+)/.exec(readSystemFile("/proc/stat") ?? "");
    if (!ticks) return { idleMs: cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0), stolenMs: 0 };
    return {
      idleMs: (Number(ticks[1]) + Number(ticks[2])) * msPerTick,
      stolenMs: Number(ticks[3]) * msPerTick,
    };
  },
};
