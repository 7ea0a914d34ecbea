import { join } from "node:path";
import { createAssembler } from "#services/assembler/assembler";
import { shouldGiveUp } from "#services/pool/generation/doubt";
import { createRouter } from "#services/router/router";
import { scratchFolder } from "../../../../e2e/testing/folders.ts";
import { Journal } from "../folder/journal.ts";

export const factsOf = (name, changes = {}) => ({
  name,
  family: "none",
  device: "CPU",
  gpu: false,
  threads: 1,
  promptTokens: 640,
  snippetTokens: 160,
  slots: 4,
  weightsMb: 100,
  cacheMb: 512,
  prefillTokensPerSecond: 100_000,
  stepMs: 10,
  ...changes,
});

/** `answer` gives a request's text and its probability. `asked` leaves out the calls that only fill the cache. */
export function scriptedPool(tier, answer, facts = factsOf(tier)) {
  const pool = {
    all: [],
    asked: [],
    status: async () => ({ state: "ready", model: facts }),
    async generate(request) {
      pool.all.push(request);
      const warmUp = request.stop.maxTokens === 0;
      if (!warmUp) pool.asked.push(request);
      const [line, probability] = warmUp ? ["", 1] : answer(request);
      const score = (end, probability) => ({ end, probability, runnerUp: 0.01, masked: false });
      const drafted = Number(request.handoff !== undefined || (tier === "small" && request.drafts));
      const counts = { promptTokens: 100, cachedTokens: 90, outputTokens: 2, decodePasses: 2 - drafted };
      const drafts = { draftTokens: drafted, acceptedDraftTokens: drafted };
      return {
        kind: "generated",
        text: warmUp ? "" : `${line}\n`,
        finish: "stop",
        scores: warmUp ? [] : [score(line.length, probability), score(line.length + 1, 1)],
        sawSuffix: false,
        call: { tier, ...counts, ...drafts, prefillMs: 3, decodeMs: 4, afterFirstTokenMs: 2 },
      };
    },
  };
  return pool;
}

const noIndex = {
  repositories: async () => [],
  search: async () => [],
  findDefinitions: async () => [],
  findFiles: async () => [],
};

/** The real router and assembler. */
export function rigOf(startTiers, indexes = { of: () => noIndex }) {
  return {
    version: "0.0.0",
    startTiers,
    indexes,
    createAssembler: (visible) => createAssembler({ indexes: visible }),
    createRouter,
    shouldGiveUp,
    findShippedTable: () => undefined,
  };
}

export function scriptedRun(answers, { indexes, journalPath, routing, signal } = {}) {
  const [small, large] = ["small", "large"].map((tier) => scriptedPool(tier, answers[tier]));
  const running = (pool, name) => ({ pool, facts: factsOf(name), identity: name });
  const run = {
    rig: rigOf(undefined, indexes),
    tiers: { small: running(small, "small"), large: running(large, "large") },
    journal: new Journal(journalPath ?? join(scratchFolder(), "journal.jsonl")),
    routing: { policy: "gain", dial: 0.5, ...routing },
    track: () => () => {},
    signal: signal ?? new AbortController().signal,
  };
  return { run, small, large };
}

/** One case for each `█`, whose target is the rest of its line. */
export function stretchOf(marked, fields = {}) {
  const pieces = marked.split("█");
  const cases = pieces.slice(1).map((after, index) => ({
    id: `${fields.path ?? "a.js"}:${index}`,
    kind: "line",
    prefix: pieces.slice(0, index + 1).join(""),
    suffix: "\n",
    target: after.split("\n")[0],
    crossFile: false,
  }));
  const { path = "a.js" } = fields;
  return { source: "shop", path, language: "javascript", hidden: [path], snippets: [], cases, ...fields };
}

/** The rest of the cursor's line, in whichever of `texts` starts with the prefix. */
export function truthIn(texts, prefix) {
  const text = texts.map((each) => each.replaceAll("█", "")).find((each) => each.startsWith(prefix));
  return text.slice(prefix.length).split("\n")[0];
}
