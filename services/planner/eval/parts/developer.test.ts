import { expect, test } from "vitest";
import { typeOut } from "./developer.ts";

const text = Array.from({ length: 40 }, (_, line) => `total += price(${line});`).join("\n");
const restOfLine = (typed) => /^\n?.*/.exec(text.slice(typed.length))[0];

async function type(suggest) {
  const [asked, pauses] = [[], []];
  const savedChars = await typeOut(text, 1, {
    suggest: async (typed) => asked.push(typed) && suggest(typed),
    pause: async (ms) => void pauses.push(ms),
  });
  return { savedChars, asked, pauses };
}

test("wrong suggestions save nothing, and are met at the same places as none", async () => {
  const [wrong, none] = [await type(() => "?"), await type(() => "")];
  expect([wrong.savedChars, wrong.asked]).toEqual([0, none.asked]);
  expect([wrong.pauses.includes(2_000), none.pauses.includes(2_000)]).toEqual([true, false]);
  expect(none.pauses).toContain(10_000);
});

test("the right first line of a wrong block saves as much as that line alone", async () => {
  const line = await type(restOfLine);
  expect(line.savedChars).toBeGreaterThan(text.length * 0.7);
  expect((await type((typed) => `${restOfLine(typed)}\nwrong();`)).savedChars).toBe(line.savedChars);
});
