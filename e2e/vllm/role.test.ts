import { expect, onTestFinished, test } from "vitest";
import { startCluster, untilReady } from "../cluster/testing/cluster.ts";
import { clientOf, operatorOf } from "../testing/keyed-server.ts";
import { openRig } from "./rig.ts";

const rig = await openRig();

test("tandem run pool --large URL answers over NATS, with a local pool's metrics and log", async (context) => {
  const [vllm, cluster] = await Promise.all([rig.serve(), startCluster(context)]);
  onTestFinished(cluster.close);
  const [pool, router, control] = await Promise.all([
    cluster.add("pool", ["--tier", "large", "--large", vllm.url, "--vllm-tokenizer", rig.tokenizer]),
    cluster.add("router"),
    cluster.add("control"),
  ]);
  await Promise.all([pool, router, control].map((member) => untilReady(member)));
  const { key } = await operatorOf(control.url).issue("default", { user: "dev" });
  const developer = clientOf(router.url, key);
  const { id, text, calls } = await developer.complete({
    prefix: "numbers = [1, 2, 3, 4, 5, 6,",
    path: "count.py",
    overrides: { tier: "large", outputTokens: 6 },
  });
  expect(text).toMatch(/^ 7, 8/);
  expect(calls).toMatchObject([{ tier: "large", used: ["cached-tokens", "healing", "priority"] }]);

  const metrics = (await (await fetch(`${pool.url}/metrics`)).text()).split("\n");
  expect(metrics).toContain('tandem_output_tokens_total{tier="large"} 6');
  expect(metrics).toContain('tandem_queue_delay_seconds_count{tier="large"} 1');
  await expect.poll(pool.log).toContain(`"event":"generate","requestId":"${id}"`);
  expect(pool.log()).not.toContain("numbers");
});
