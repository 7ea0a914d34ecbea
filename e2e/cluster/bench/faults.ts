import { figure } from "#services/planner/bench/report/table";
import { runFault } from "../drill/drill.ts";
import { listFaults } from "../drill/faults.ts";
import { startRig } from "../drill/rig.ts";
import { deadlineMs, readLedger, startTraffic } from "../drill/traffic.ts";
import type { Part } from "./part.ts";
import { withCluster } from "./stage.ts";

const recoveryTargetMs = 10_000;

export const faults: Part = (options) =>
  withCluster(options, async ({ cluster, folder, env }) => {
    const rig = await startRig(cluster, folder, env.TANDEM_ADMIN_KEY);
    const traffic = startTraffic(rig);
    const rows = [
      "| Fault | Requests | Not 200 | Served meanwhile | Longest, ms | Whole again, s |",
      "|---|---|---|---|---|---|",
    ];
    let [longestMs, slowestMs] = [0, 0];
    try {
      for (const fault of listFaults(rig)) {
        options.signal.throwIfAborted();
        const { exchanges, servedMeanwhile, recoveryMs } = await runFault(rig, traffic, fault);
        const waitMs = Math.round(Math.max(...exchanges.map(({ sentMs, endMs }) => endMs - sentMs)));
        const failed = exchanges.filter(({ status }) => status !== 200).length;
        const cells = [
          fault.name,
          exchanges.length,
          failed,
          servedMeanwhile,
          waitMs,
          (recoveryMs / 1000).toFixed(1),
        ];
        rows.push(`| ${cells.join(" | ")} |`);
        [longestMs, slowestMs] = [Math.max(longestMs, waitMs), Math.max(slowestMs, recoveryMs)];
      }
    } finally {
      await traffic.stop();
    }

    const { counts, answered, billed } = await readLedger(rig);
    const answers = traffic.exchanges.filter(({ status }) => status === 200);
    const lost = answers.filter(({ reply }) => !counts.has(reply?.id ?? "")).length;
    const twice = [...counts.values()].filter((count) => count > 1).length;
    return {
      paragraphs: [
        `TEST ENGINE: two routers, two workers a tier, and ${rig.keys.length} developers.`,
        rows.join("\n"),
      ],
      targets: [
        {
          target: `No request outlives its deadline of ${figure(deadlineMs)} ms`,
          found: `The longest took ${figure(longestMs)} ms`,
          met: longestMs <= deadlineMs,
        },
        {
          target: "All recovers within 10 s",
          found: `The slowest took ${(slowestMs / 1000).toFixed(1)} s`,
          met: slowestMs <= recoveryTargetMs,
        },
        {
          target: "The ledger holds each answer once, but for a killed router's last",
          found: `Of ${figure(answers.length)} answers, ${lost} are missing and ${twice} are there twice`,
          // A developer has one request at a time, and pauses for longer than a router gathers.
          met: lost <= rig.keys.length && twice === 0 && billed === answered,
        },
      ],
    };
  });
