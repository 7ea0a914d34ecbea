import { expect, test } from "vitest";
import { chooseEvicted } from "./eviction.ts";
import { holderOf } from "./holder.ts";

/** Each entry is a tenant's letter, a user's, and the seconds since it was used. */
test.each([
  ["the largest tenant loses its oldest", ["qa30", "la20", "la10"], "la20"],
  ["in it, the largest developer", ["qa40", "la30", "lb20", "lb10"], "lb20"],
  ["among equals, the oldest", ["qa30", "la20"], "qa30"],
  ["a colleague's is shielded for a minute", ["qa90", "la61", "lb20", "lb10"], "la61"],
  ["a tenant's is shielded for ten", ["qa601", "la20", "la10"], "qa601"],
])("%s", (_, names, evicted) => {
  const entries = names.map((name) => ({
    name,
    holder: holderOf({ tenant: name[0], user: name[1] }, name),
    usedAtMs: -1000 * Number(name.slice(2)),
  }));
  expect(chooseEvicted(entries, 0).name).toBe(evicted);
});
