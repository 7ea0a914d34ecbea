import { availableParallelism } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Usage } from "#proto/admin/usage";
import { figure, table } from "#services/planner/bench/report/table";
import { mean, sum } from "#services/planner/bench/statistics";
import type { Sample } from "#services/planner/load/offer";
import { curveText, percent } from "#services/planner/load/text";
import type { Part } from "./part.ts";
import { readUse, type Use } from "./process-use.ts";
import { type Stage, withStage } from "./stage.ts";
import { score, withTypists } from "./steady.ts";

const targetMs = 250;
const readings = 50;
const mostGrowth = 0.1;

type Watched = { name: string; pid: number | undefined; uses: Use[] };

const answered = (samples: Sample[]): number => samples.filter(({ outcome }) => "reply" in outcome).length;

function listProcesses({ cluster }: Stage): Watched[] {
  const others = [
    { name: "NATS", pid: cluster.nats.pid() },
    { name: "PostgreSQL", pid: cluster.postgres.pid() },
    { name: "generator", pid: process.pid },
  ];
  const members = cluster.members().map(({ name, pid }) => ({ name, pid: pid() }));
  return [...members, ...others].map((each) => ({ ...each, uses: [] }));
}

/** Memory is a mean over a fifth of the run, because a heap rises and falls with each collection. */
function summarize({ name, uses }: Watched, requests: number) {
  const fifth = (index: number): number => {
    const part = uses.slice(
      Math.floor((index * uses.length) / 5),
      Math.ceil(((index + 1) * uses.length) / 5),
    );
    return mean(part.map(({ residentMb }) => residentMb));
  };
  const cpuMs = ((uses.at(-1)?.cpuMs ?? 0) - (uses[0]?.cpuMs ?? 0)) / requests;
  return { name, cpuMs, memoryMb: [0, 1, 2, 3, 4].map(fifth), growth: fifth(4) / fifth(2) - 1 };
}

async function countLedger({ admin }: Stage, expected: number): Promise<number> {
  for (let tries = 0; ; tries++, await sleep(1000)) {
    const { requests } = await admin<Usage>("GET", "/tenants/default/usage");
    if (requests >= expected || tries === 30) return requests;
  }
}

export const throughput: Part = (options) => {
  if (process.platform !== "linux")
    throw new Error("The part named throughput reads /proc, so it needs Linux.");
  const workers = ["small", "small", "large"].map((tier) => ["--tier", tier]);
  return withStage(options, { routers: 1, workers, developers: 1000 }, async (stage) => {
    const { rate, requests } = options;
    const seconds = requests / rate;
    const watched = listProcesses(stage);
    const takeReading = (): void => {
      for (const { pid, uses } of watched) uses.push(readUse(pid, pid !== process.pid));
    };
    let expected = 0;
    const samples = await withTypists(options, stage, async (typists) => {
      expected += await typists.warm(rate);
      expected += answered(await typists.runUp(rate));
      takeReading();
      const timer = setInterval(takeReading, (1000 * seconds) / readings);
      return typists.type(rate, seconds).finally(() => clearInterval(timer));
    });
    expected += answered(samples);
    const recorded = await countLedger(stage, expected);
    // After the ledger has caught up, so that work put off during the run is counted.
    takeReading();

    const unheard = samples.filter(({ outcome }) => "status" in outcome && outcome.status === 0).length;
    const step = score(samples, seconds, targetMs);
    const roles = watched.map((each) => summarize(each, requests));
    const cpuMs = sum(roles.map((role) => role.cpuMs));
    // The generator keeps every sample.
    const [worst] = roles.filter(({ name }) => name !== "generator").sort((a, b) => b.growth - a.growth);
    const calls = samples.flatMap(({ outcome }) => ("reply" in outcome ? outcome.reply.calls : []));
    const largeShare = calls.filter(({ tier }) => tier === "large").length / requests;
    const rows = roles.map(({ name, cpuMs, memoryMb }) => [
      name,
      figure(cpuMs, 3),
      memoryMb.map((mb) => figure(mb)).join(", "),
    ]);
    return {
      paragraphs: [
        `INSTANT TEST ENGINE, which computes nothing. ${figure(requests)} requests from ${step.developers} developers: ${percent(step.workerShare)} reached a worker, with ${figure(step.tokens?.prompt ?? Number.NaN)} prompt tokens a call, and ${percent(largeShare)} called the large tier.`,
        curveText([step]),
        table(["Process", "CPU ms a request", "MB in each fifth"], [...rows, ["all", figure(cpuMs, 3)]]),
      ],
      targets: [
        {
          target: `500 requests a second on two cores, 99% of them within ${targetMs} ms`,
          found: `${percent(step.usefulShare)} at ${rate} a second on ${availableParallelism()} cores; the CPU time would fill two cores at ${figure(2000 / cpuMs)}`,
          met: step.met && rate >= 500 && availableParallelism() <= 2,
        },
        {
          target: `flat memory over 200,000 requests: no process grows ${100 * mostGrowth}% from the middle fifth to the last`,
          found: `${worst?.name} grew most, by ${percent(worst?.growth ?? Number.NaN)}, over ${figure(requests)}`,
          met: (worst?.growth ?? Number.NaN) < mostGrowth && requests >= 200_000,
        },
        {
          target: "the ledger counts each answered request once",
          found: `${figure(recorded)} of ${figure(expected)}${unheard > 0 ? `, and ${figure(unheard)} more may have been answered after the generator gave up` : ""}`,
          met: recorded >= expected && recorded <= expected + unheard,
        },
      ],
    };
  });
};
