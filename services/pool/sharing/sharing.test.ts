import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { scriptedPool } from "../testing/scripted-engine.ts";
import { Arbiter } from "./arbiter.ts";
import { Seat } from "./seat.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const elapse = (ms) => vi.advanceTimersByTimeAsync(ms);

/** Two tiers whose messages take a millisecond each way. `passes` has a letter for each pass, in order. */
function machine() {
  const arbiter = new Arbiter();
  const record = { passes: "", computing: 0, mostComputing: 0, messages: 0 };
  const tier = (name, passMs) => {
    const self = { cpuMs: 0, stopped: false };
    const post = (deliver) => {
      record.messages++;
      if (!self.stopped) setTimeout(deliver, 1);
    };
    const membership = arbiter.join((message) => post(() => seat.receive(message)));
    const clock = { wallMs: () => Date.now(), ownMs: () => self.cpuMs };
    const seat = new Seat(name, (message) => post(() => membership.receive(message)), clock);
    async function compute(count, { warmUp = false, ms = passMs } = {}) {
      for (let i = 0; i < count; i++) {
        await seat.take(warmUp);
        record.passes += name[0];
        record.mostComputing = Math.max(record.mostComputing, ++record.computing);
        await sleep(ms);
        record.computing--;
        self.cpuMs += ms;
      }
      seat.rest();
    }
    return Object.assign(self, { seat, compute, die: membership.leave });
  };
  return { record, small: tier("small", 20), large: tier("large", 100) };
}

test("the small tier waits for one pass of the large, and they never compute at once", async () => {
  const { record, small, large } = machine();
  large.compute(4);
  await elapse(150);
  small.compute(3);
  await elapse(1000);
  expect(record).toMatchObject({ passes: "llsssll", mostComputing: 1 });
  expect([small.seat.othersCpuMs, large.seat.othersCpuMs]).toEqual([200, 60]);
});

test("a tier on its own sends no message after its first pass", async () => {
  const { record, small } = machine();
  for (let i = 0; i < 3; i++) await Promise.all([small.compute(10), elapse(300)]);
  expect(record).toMatchObject({ passes: "s".repeat(30), messages: 2 });
});

test("under constant small traffic a large request gets a quarter of the time, and a warm-up none", async () => {
  for (const [warmUp, pattern] of [
    [false, /^(s{30,32}ll){4}s+$/],
    [true, /^s+$/],
  ]) {
    const { record, small, large } = machine();
    small.compute(1000);
    large.compute(1000, { warmUp });
    await elapse(3500);
    expect(record).toMatchObject({ passes: expect.stringMatching(pattern), mostComputing: 1 });
  }
});

test("a large request goes before a small warm-up, until someone awaits the small tier", async () => {
  const { record, small, large } = machine();
  small.compute(2, { warmUp: true });
  large.compute(9);
  await elapse(250);
  expect(record.passes).toBe("slll");
  small.seat.hurry(false);
  await elapse(100);
  expect(record.passes).toBe("slllsl");
});

test.each([
  ["dies", (large) => large.die(), 10],
  ["is stopped", (large) => Object.assign(large, { stopped: true }), 510],
  ["hangs", () => {}, 5500],
])("a holder that %s loses the turn", async (_, harm, withinMs) => {
  const { record, small, large } = machine();
  large.compute(1, { ms: 60_000 });
  await elapse(10);
  small.compute(1);
  harm(large);
  await elapse(withinMs * 0.1);
  expect(record.passes).toBe("l");
  await elapse(withinMs * 0.9);
  expect(record.passes).toBe("ls");
});

test("a long pass keeps the turn", async () => {
  const { record, small, large } = machine();
  large.compute(1, { ms: 3000 });
  await elapse(10);
  small.compute(1);
  await elapse(4000);
  expect(record).toMatchObject({ passes: "ls", mostComputing: 1 });
});

test("a job that expires while it waits for the cores computes nothing, and gives them back", async () => {
  vi.useRealTimers();
  const cores = { take: vi.fn(), hurry() {}, rest: vi.fn() };
  const { ask, engine } = await scriptedPool({}, { cores });
  let grant = () => {};
  cores.take.mockReturnValueOnce(new Promise((resolve) => (grant = resolve)));
  cores.rest.mockClear();
  expect((await ask({ prefix: "abc", deadlineMs: 1 })).finish).toBe("deadline");
  grant();
  await vi.waitFor(() => expect(cores.rest).toHaveBeenCalledOnce());
  expect(engine.passes).toEqual([]);
});

test("a large tier that is stopped while idle does not hold the small one up", async () => {
  const { record, small, large } = machine();
  await Promise.all([large.compute(1), elapse(200)]);
  large.stopped = true;
  small.compute(1);
  await elapse(10);
  expect(record.passes).toBe("ls");
});

test("a tier that is hurried on waking, with its turn given and lost meanwhile, gets later turns", async () => {
  const arbiter = new Arbiter();
  const unread = [];
  const read = () => {
    while (unread.length > 0) seat.receive(unread.shift());
  };
  const other = arbiter.join(() => {});
  const membership = arbiter.join((message) => unread.push(message));
  const clock = { wallMs: () => Date.now(), ownMs: () => 0 };
  const seat = new Seat("large", (message) => membership.receive(message), clock);
  seat.take(true);
  other.receive({ kind: "want-turn", rank: 0 });
  await elapse(600);
  other.receive({ kind: "end-turn", cpuMs: 0, use: [] });
  seat.hurry(false);
  read();

  const granted = vi.fn();
  Promise.resolve(seat.take(false)).then(granted);
  read();
  await elapse(1);
  expect(granted).toHaveBeenCalled();
});
