import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { memoryRoom } from "./cgroup.ts";
import { withShare } from "./cpu-clock.ts";
import { countLinuxCores } from "./resources.ts";
import { ThreadGovernor } from "./thread-governor.ts";

const root = "/sys/fs/cgroup";
const v2 = { "/proc/self/cgroup": "0::/pod/app\n" };
const v1 = { "/proc/self/cgroup": "3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n" };
const hyperthreads = Object.fromEntries(
  [0, 1, 2, 3].map((cpu) => [
    `/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`,
    `${cpu % 2},${2 + (cpu % 2)}`,
  ]),
);

test.each([
  ["no limit", { ...v2, [`${root}/pod/app/cpu.max`]: "max 100000\n" }, 16],
  ["a quota, rounded down", { ...v2, [`${root}/pod/app/cpu.max`]: "250000 100000\n" }, 2],
  ["under one core", { ...v2, [`${root}/cpu.max`]: "50000 100000\n" }, 1],
  [
    "a parent's quota",
    { ...v2, [`${root}/pod/app/cpu.max`]: "800000 100000", [`${root}/pod/cpu.max`]: "300000 100000" },
    3,
  ],
  [
    "version 1",
    { ...v1, [`${root}/cpu/cpu.cfs_quota_us`]: "400000\n", [`${root}/cpu/cpu.cfs_period_us`]: "100000\n" },
    4,
  ],
  [
    "version 1, no limit",
    { ...v1, [`${root}/cpu/cpu.cfs_quota_us`]: "-1\n", [`${root}/cpu/cpu.cfs_period_us`]: "100000\n" },
    16,
  ],
  ["hyperthreads", { ...hyperthreads, "/proc/self/status": "Cpus_allowed_list:\t0-2,3\n" }, 2],
])("cores: %s", (_, files, cores) => {
  expect(countLinuxCores((path) => files[path], 16)).toBe(cores);
});

test("memory under a limit counts the file cache as free", () => {
  const files = {
    ...v2,
    [`${root}/pod/memory.max`]: "1000\n",
    [`${root}/pod/memory.stat`]: "anon 300\nfile 600\n",
    [`${root}/pod/app/memory.max`]: "max\n",
  };
  expect(memoryRoom((path) => files[path])).toBe(700);
  expect(memoryRoom(() => undefined)).toBe(Number.POSITIVE_INFINITY);
});

describe("the thread governor", () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  function machine(cores) {
    const totals = { wall: 0, own: 0, idle: 0, stolen: 0 };
    const governor = new ThreadGovernor(cores, {
      wallMs: () => totals.wall,
      ownMs: () => totals.own,
      machine: () => ({ idleMs: totals.idle, stolenMs: totals.stolen }),
    });
    const elapse = (ms, { own = 0, idle = 0, stolen = 0 }) => {
      for (let i = 0; i < ms; i++) {
        Object.assign(totals, { wall: totals.wall + 1, own: totals.own + own, idle: totals.idle + idle });
        totals.stolen += stolen;
        vi.advanceTimersByTime(1);
      }
    };
    /** A pass of 100 ms, whose threads get at most `available` cores. */
    const pass = async (available = cores, idle = 0, stolen = 0) => {
      const seen = { aborted: false };
      const run = async (threads) => {
        seen.threads = threads;
        elapse(100, { own: Math.min(threads, available), idle, stolen });
      };
      await governor.govern({ run, abort: () => (seen.aborted = true) });
      return seen;
    };
    return { elapse, pass };
  }

  test("leaves busy neighbours their cores, and takes them back afterwards", async () => {
    const { elapse, pass } = machine(4);
    elapse(500, { idle: 3.8 });
    expect(await pass()).toEqual({ threads: 4, aborted: false });
    elapse(2000, { idle: 2 });
    expect(await pass()).toEqual({ threads: 2, aborted: false });
    elapse(2000, { idle: 4 });
    expect(await pass()).toEqual({ threads: 4, aborted: false });
  });

  test.each([
    [
      "a build that ended a while ago",
      [
        [9000, 0.1],
        [1000, 4],
      ],
    ],
    ["a system that reports no idle time", [[1000, 0]]],
  ])("is not held back by %s", async (_, spells) => {
    const { elapse, pass } = machine(4);
    for (const [ms, idle] of spells) elapse(ms, { idle });
    expect(await pass()).toEqual({ threads: 4, aborted: false });
  });

  test("aborts a pass that a new neighbour starves, and runs the next on fewer threads", async () => {
    const { pass } = machine(2);
    expect(await pass(1)).toEqual({ threads: 2, aborted: true });
    expect(await pass(1)).toEqual({ threads: 1, aborted: false });
  });

  test("keeps its threads while a hypervisor withholds time", async () => {
    const { elapse, pass } = machine(2);
    elapse(1, { idle: 2 });
    for (let i = 0; i < 9; i++) expect(await pass(1, 0, 1)).toEqual({ threads: 2, aborted: false });
  });

  test("seldom tries again where idle cores are not ours to use", async () => {
    const { pass } = machine(2);
    let aborted = 0;
    for (let i = 0; i < 300; i++) if ((await pass(1, 30)).aborted) aborted++;
    expect(aborted).toBeGreaterThan(1);
    expect(aborted).toBeLessThan(10);
  });
});

test.each([
  ["a neighbour", 0, 1],
  ["the other tier", 1, 2],
])("a second of two busy cores, spent by %s", async (_, tierShare, threads) => {
  let wallMs = 0;
  const clock = { wallMs: () => wallMs, ownMs: () => 0, machine: () => ({ idleMs: 1, stolenMs: 0 }) };
  const governor = new ThreadGovernor(
    2,
    withShare(clock, () => 2 * wallMs * tierShare),
  );
  wallMs = 1000;
  expect(await governor.govern({ run: async (count) => count, abort() {} })).toBe(threads);
});
