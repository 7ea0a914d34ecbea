import { cpus, getPriority } from "node:os";
import { readSystemFile } from "./cgroup.ts";

/** Running totals, in milliseconds. */
export type CpuClock = {
  wallMs(): number;
  /** Spent by all this process's threads. */
  ownMs(): number;
  /** Over all cores: left unused or to work of a low priority, and withheld by a hypervisor. Dearer to read than the others. */
  machine(): { idleMs: number; stolenMs: number };
};

const msPerTick = 10;
const outranksNice = getPriority() <= 0;

export const systemCpuClock: CpuClock = {
  wallMs: () => performance.now(),
  ownMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
  machine() {
    // `cpus()` also reads each core's frequency, which is slow on Linux.
    const ticks = /^cpu +\d+ (\d+) \d+ (\d+) (\d+) \d+ \d+ (\d+)/.exec(readSystemFile("/proc/stat") ?? "");
    if (!ticks) return { idleMs: cpus().reduce((sum, cpu) => sum + cpu.times.idle, 0), stolenMs: 0 };
    const [nice = 0, idle = 0, waiting = 0, stolen = 0] = ticks
      .slice(1)
      .map((count) => Number(count) * msPerTick);
    // Background work, such as converting the large model, gives way to a pass.
    return { idleMs: idle + waiting + (outranksNice ? nice : 0), stolenMs: stolen };
  },
};

/** Counts the other tier's time as idle: it never computes while this one does, so it is no busy neighbour. */
export function withShare(clock: CpuClock, othersMs: () => number): CpuClock {
  return {
    ...clock,
    machine() {
      const { idleMs, stolenMs } = clock.machine();
      // No idle time at all means that the system does not report it.
      return { idleMs: idleMs > 0 ? idleMs + othersMs() : 0, stolenMs };
    },
  };
}
