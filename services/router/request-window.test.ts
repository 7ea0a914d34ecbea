import fc from "fast-check";
import { expect, test } from "vitest";
import { routerContract } from "#proto/bus/router";
import { localCaller } from "#proto/caller";
import { limits } from "#proto/limits";
import { prepareSnippet } from "../assembler/snippet.ts";
import { readCursor } from "./cursor/cursor.ts";
import { windowRequest } from "./request-window.ts";

const travel = (request) =>
  routerContract.methods.complete.request.parse(JSON.parse(JSON.stringify(request)));
const pieces = fc.array(fc.constantFrom("a", " ", "\n", "\r\n", "😀", "\uD83D", "x".repeat(13_000)), {
  minLength: 1,
});
/** Text whose length is near `limit`, or far past it. */
const textAround = (limit) =>
  fc.tuple(pieces, fc.constantFrom(-1, 0, 1, 2, 3, 255, 256, 257, 258, 50_000)).map(([parts, extra]) => {
    const unit = parts.join("");
    return unit.repeat(Math.ceil((limit + extra) / unit.length)).slice(0, limit + extra);
  });

test("a request reads the same after it has been windowed and has travelled", () => {
  const texts = [limits.prefixChars, limits.suffixChars, limits.snippetChars].map(textAround);
  fc.assert(
    fc.property(...texts, (prefix, suffix, text) => {
      const request = { caller: localCaller, prefix, suffix, snippets: [{ path: "b.js", text }] };
      const arrived = windowRequest(travel(windowRequest(request)));
      expect(readCursor(arrived)).toEqual(readCursor(request));
      expect(arrived.snippets.map(prepareSnippet)).toEqual(request.snippets.map(prepareSnippet));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a huge request becomes a small one, with the same JSON whichever way it came", () => {
  const huge = "x = 1;\n".repeat(100_000);
  const request = {
    overrides: { healing: true, drafts: false, tier: "small" },
    snippets: Array.from({ length: 40 }, () => ({ text: huge, path: "b.js" })),
    ...{
      suffix: huge,
      prefix: huge,
      path: "a.js",
      language: "js",
      repository: "r",
      lines: "one",
      trigger: "manual",
    },
    ...{
      deadlineMs: 9,
      explain: true,
      dialect: "tabby",
      warmUp: false,
      prefetch: "marked",
      stops: [";"],
      maxTokens: 3,
    },
    caller: { user: "u", repositories: ["r"], tenant: "t" },
  };
  const json = JSON.stringify(windowRequest(request));
  expect(json.length).toBeLessThan(200_000);
  expect(JSON.stringify(windowRequest(travel(windowRequest(request))))).toBe(json);
  expect(Object.keys(JSON.parse(json)).sort()).toEqual(Object.keys(request).sort());
});
