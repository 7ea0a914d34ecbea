import { expect, test } from "vitest";
import { type Candidate, rank } from "./ranking.ts";

const worker = (id: string, rest: Partial<Candidate> = {}): Candidate => ({
  id,
  load: 0,
  capacity: 4,
  suspect: false,
  ...rest,
});
const order = (workers: Candidate[], key = "k", boundsLoad = true): string =>
  rank(workers, key, boundsLoad)
    .map(({ id }) => id)
    .join("");
const keys = Array.from({ length: 3_000 }, (_, n) => `["acme","dev-${n % 50}",null]file-${n}.ts`);
const three = [..."abc"].map((id) => worker(id));

test("orders as every earlier release did, whatever order the replicas were met in", () => {
  const some = ["", "k", "acme/web", "😀\ud800"];
  expect(some.map((key) => order(three, key))).toMatchInlineSnapshot(`
    [
      "bca",
      "bca",
      "acb",
      "bac",
    ]
  `);
  for (const key of keys) expect(order(three.toReversed(), key)).toBe(order(three, key));
});

test("spreads keys evenly, and gives a newcomer only its own share", () => {
  const firsts = (workers: Candidate[]) => keys.map((key) => order(workers, key)[0]);
  const [before, after] = [firsts(three), firsts([...three, worker("d")])];
  for (const id of "abc")
    expect(before.filter((first) => first === id).length / keys.length).toBeCloseTo(1 / 3, 1);
  expect(new Set(after.filter((first, n) => first !== before[n]))).toEqual(new Set("d"));
  expect(after.filter((first) => first === "d").length / keys.length).toBeCloseTo(1 / 4, 1);
});

test.each([
  ["it has a free slot", [3, 0, 0], 0],
  ["it is full and the others are idle", [4, 0, 0], 1],
  ["all are about as busy", [7, 5, 6], 0],
  ["it is far busier than the others", [14, 5, 6], 1],
  ["the second is overloaded too", [30, 30, 0, 0, 0], 2],
  ["the only other is idle", [4, 0], 1],
])("chooses by load when %s", (_, loads, expected) => {
  const ids = [...order([..."abcde".slice(0, loads.length)].map((id) => worker(id)))];
  expect(order(ids.map((id, n) => worker(id, { load: loads[n] })))[0]).toBe(ids[expected]);
});

test("puts a suspect last, keeps the only one, and leaves an owner its keys under any load", () => {
  const [first = "", second = "", third = ""] = order(three);
  expect(order([worker(first, { suspect: true }), worker(second, { load: 99 }), worker(third)])).toBe(
    third + second + first,
  );
  expect(order([worker("a", { suspect: true })])).toBe("a");
  expect(order([worker(first, { load: 99 }), worker(second), worker(third)], "k", false)[0]).toBe(first);
});

test.each([0.25, 0.5, 0.75, 0.9])(
  "keeps nine tenths of random arrivals on their warm worker at a utilisation of %d",
  (utilisation) => {
    let state = 1;
    const random = (): number => {
      state = (state * 48_271) % 2_147_483_647;
      return state / 2_147_483_647;
    };
    const ends = new Map(three.map(({ id }) => [id, [] as number[]]));
    let [now, warm] = [0, 0];
    for (let n = 0; n < 20_000; n++) {
      now -= Math.log(random()) / (utilisation * 12);
      for (const [id, times] of ends)
        ends.set(
          id,
          times.filter((end) => end > now),
        );
      const key = keys[Math.floor(random() * keys.length)];
      const [chosen = ""] = order(
        three.map(({ id }) => worker(id, { load: ends.get(id)?.length })),
        key,
      );
      const times = ends.get(chosen) ?? [];
      const slotFreeAt = times.toSorted((a, b) => b - a)[3] ?? now;
      times.push(slotFreeAt - Math.log(random()));
      if (chosen === order(three, key)[0]) warm++;
    }
    expect(warm / 20_000).toBeGreaterThan(0.9);
  },
);

test("a load that turns new keys away keeps a warm one, up to three times the bound", () => {
  const firstAt = (load, home) => {
    const replicas = ["a", "b"].map((id) => ({ id, load: 0, capacity: 4, suspect: false }));
    const [usual] = rank(replicas, "key", true);
    usual.load = load;
    return rank(replicas, "key", true, home ? usual.id : undefined)[0] === usual;
  };
  expect([firstAt(3), firstAt(4), firstAt(11, true), firstAt(12, true)]).toEqual([true, false, true, false]);
});
