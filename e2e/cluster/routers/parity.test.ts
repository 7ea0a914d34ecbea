import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { serveAssembler } from "#infra/nats/assembler";
import { createAssembler } from "#services/assembler/assembler";
import { createRouter } from "#services/router/router";
import { VirtualClock } from "../../../services/router/testing/virtual-clock.ts";
import { never, openRig, scriptedWorker } from "./rig.ts";

const sources = ["access/poller.ts", "tenancy/running.ts", "documents/flight.ts", "outcomes/tally.ts"];
const files = sources.map((path) =>
  readFileSync(new URL(`../../../services/router/${path}`, import.meta.url), "utf8"),
);
const filler = "// a long file, to be windowed\n".repeat(1200);
const chance = (...seeds) => Number.parseInt(hash("sha1", JSON.stringify(seeds)).slice(0, 8), 16) / 2 ** 32;

/** A function of the whole prompt, so that any difference in what a tier is sent shows. It is often right. */
const writerFor = (tier) => (request) => {
  const { prefix, suffix, snippets, lateSnippets, handoff, stop, giveUp, path } = request;
  const roll = (name) =>
    chance(name, tier, prefix, suffix, snippets, lateSnippets, handoff?.text, stop, giveUp?.kind);
  const [file, lead] = [files[Number.parseInt(path, 10)], prefix.slice(-60)];
  const truth = file.slice(file.indexOf(lead) + lead.length).split("\n")[0];
  const isRight = roll("right") < (tier === "small" ? 0.5 : 0.8);
  return [`${isRight ? truth : `guess${Math.floor(roll("text") * 99)}();`}\n`, 0.02 + 0.97 * roll("sure")];
};

/** Four developers type their files, a few characters at a time, with jumps, manual requests and feedback. */
async function replay(routers, clock, settle) {
  const places = files.map(() => 300);
  const decisions = [];
  for (let step = 0; step < 400; step++) {
    const developer = Math.floor(chance("who", step) * files.length);
    const [file, roll] = [files[developer], chance("what", step)];
    const at = (places[developer] + (roll < 0.1 ? 90 : Math.floor(roll * 4))) % file.length;
    places[developer] = Math.max(300, at);
    const caller = { tenant: "default", user: `dev${developer}` };
    const request = {
      caller,
      // A language with no grammar, since each router would have its own loaded at a different keystroke.
      path: `${developer}.kt`,
      prefix: (developer === 0 ? filler : "") + file.slice(0, places[developer]),
      suffix: file.slice(file.indexOf("\n", places[developer])) + (developer === 1 ? filler : ""),
      snippets: [{ path: "near.ts", text: developer === 2 ? filler : files[3].slice(0, 120) }],
      trigger: roll > 0.97 ? "manual" : "typing",
      deadlineMs: 60_000,
    };
    await clock.advance(120);
    const { id, text, source, reason, calls } = await routers[step % routers.length].complete(request, never);
    const feedback = { caller, id, outcome: "rejected" };
    const known = step % 11 === 0 && (await routers[(step + 1) % routers.length].feedback(feedback));
    decisions.push({ step, text, source, reason, known, tiers: calls.map(({ tier }) => tier) });
    await settle();
  }
  const { routing, outcomes } = await routers[0].status();
  return { decisions, routing, outcomes };
}

test("two routers and two workers a tier make the same decisions as one process", async (context) => {
  const routing = { policy: "gain", dial: 0.4 };
  const workerOf = (tier) => scriptedWorker(tier, writerFor(tier));
  const [ownClock, sharedClock] = [new VirtualClock(), new VirtualClock()];
  const tiers = { small: workerOf("small"), large: workerOf("large") };
  const one = createRouter({ ...tiers, assembler: createAssembler({}), routing, clock: ownClock });

  const rig = await openRig(context);
  const workers = [];
  for (const tier of ["small", "small", "large", "large"])
    workers.push(await rig.addWorker(tier, workerOf(tier)));
  serveAssembler(await rig.nats.connect("assembler"), createAssembler({}), undefined);
  const members = await Promise.all([1, 2].map(() => rig.addRouter({ routing, clock: sharedClock })));
  for (const { id } of members) await rig.developerAt(id);

  const expected = await replay([one], ownClock, async () => {});
  // A keystroke comes after the last one's report has arrived, as it does at a human's pace.
  const settle = () => Promise.all(members.map(({ bus }) => bus.wire.flush()));
  const routers = members.map(({ router }) => router);
  expect(await replay(routers, sharedClock, settle)).toEqual(expected);

  const reasons = new Set(expected.decisions.map(({ reason }) => reason));
  expect([...reasons]).toEqual(
    expect.arrayContaining(["confident", "low-confidence", "following", "rejected", "manual"]),
  );
  expect(workers.slice(0, 2).flatMap(({ asked }) => asked)).toHaveLength(tiers.small.asked.length);
});
