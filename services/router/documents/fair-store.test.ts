import { expect, test } from "vitest";
import { FairStore } from "./fair-store.ts";

/** An entry's name is `tenant/user/key`. */
function open(bounds = {}) {
  const dropped = [];
  const store = new FairStore({ weight: 10, entriesPerOwner: 100, idleMs: 100_000, ...bounds }, (name) =>
    dropped.push(name),
  );
  const put = (name, weight = 1, usedMs = 0) => {
    const [tenant, user, key] = name.split("/");
    store.set({ tenant, user }, key, { value: name, weight, usedMs });
  };
  return { store, put, dropped };
}

test.each([
  ["a tenant with many users", (i) => `b/user${i}/file`],
  ["a colleague with many files", (i) => `a/busy/${i}`],
])("%s evicts only its own entries", (_, nameOf) => {
  const { store, put, dropped } = open();
  for (const key of [1, 2, 3]) put(`a/quiet/${key}`);
  for (let i = 0; i < 100; i++) put(nameOf(i));
  expect(dropped).toEqual(Array.from({ length: 93 }, (_, i) => nameOf(i)));
  expect(store.list({ tenant: "a", user: "quiet" }).map(([key]) => key)).toEqual(["3", "2", "1"]);
});

test("an owner's least recently used entry goes first, and a changed weight counts once", () => {
  const { put, dropped } = open({ entriesPerOwner: 2 });
  for (const key of [1, 2, 1, 3]) put(`a/dev/${key}`, 3);
  put("a/dev/3", 7);
  expect(dropped).toEqual(["a/dev/2"]);
  put("b/dev/1");
  expect(dropped).toEqual(["a/dev/2", "a/dev/1"]);
});

test("idle entries and a dropped tenant's give their room back", () => {
  const { store, put, dropped } = open();
  put("a/dev/idle", 4);
  put("b/dev/1", 4, 90_000);
  put("c/dev/1", 2, 150_000);
  store.dropTenant("b");
  put("d/dev/1", 8, 150_000);
  expect(dropped).toEqual(["a/dev/idle", "b/dev/1"]);
});
