import { expect, test } from "vitest";
import { holderOf } from "../fairness/holder.ts";
import { Admission } from "./admission.ts";

/** Requests are named by tenant, user and a number, such as "au1". A last "w" marks a warm-up. */
function open(places, queueLength) {
  let nowMs = 0;
  const admission = new Admission(places, queueLength, () => (nowMs += 10));
  const outcomes = {};
  const settle = () => new Promise(setImmediate);
  return {
    outcomes,
    admitted: () => Object.keys(outcomes).filter((name) => outcomes[name]?.leave),
    enter(names, signal = new AbortController().signal) {
      for (const name of names.split(" ")) {
        const holder = holderOf({ tenant: name[0], user: name[1] }, name);
        admission
          .enter({ holder, warmUp: name.endsWith("w") }, signal)
          .then((outcome) => (outcomes[name] = outcome));
      }
      return settle();
    },
    leave(name) {
      outcomes[name].leave();
      return settle();
    },
  };
}

test("a free place goes to the tenant with the fewest running, then to its developer with the fewest", async () => {
  const { enter, leave, admitted } = open(3, 9);
  await enter("au1 au2 au3 au4 av1 bu1");
  await leave("au1");
  await leave("au2");
  expect(admitted()).toEqual(["au1", "au2", "au3", "bu1", "av1"]);
});

test("with one place, a tenant that has just had it waits for one that has not", async () => {
  const { enter, leave, admitted } = open(1, 9);
  await enter("au1 au2 bu1");
  await leave("au1");
  expect(admitted()).toEqual(["au1", "bu1"]);
});

test("each tenant's first call outranks anyone's second, and any request a warm-up", async () => {
  const { enter, outcomes } = open(16, 0);
  await enter("cu1w au1 au2 au3 bu1");
  expect(Object.values(outcomes).map(({ priority }) => priority)).toEqual([10_000, 0, 1, 2, 0]);
});

test("warm-ups leave half of the places free", async () => {
  const { enter, admitted } = open(4, 9);
  await enter("au1w au2w au3w bu1 bu2");
  expect(admitted()).toEqual(["au1w", "au2w", "bu1", "bu2"]);
});

test("a full queue sheds warm-ups, then the newest of the tenant with the most", async () => {
  const { enter, outcomes } = open(1, 3);
  await enter("au1 cu1w au2 au3 bu1 du1");
  expect(Object.keys(outcomes).filter((name) => outcomes[name] === "shed")).toEqual(["cu1w", "au3"]);
});

test("a request that is cancelled while it waits gives up its turn", async () => {
  const { enter, leave, admitted, outcomes } = open(1, 1);
  const cancelling = new AbortController();
  await enter("au1");
  await enter("bu1", cancelling.signal);
  cancelling.abort();
  await enter("cu1");
  await leave("au1");
  expect(outcomes).toHaveProperty("bu1", undefined);
  expect(admitted()).toEqual(["au1", "cu1"]);
});
