import { setTimeout as sleep } from "node:timers/promises";
import { decode } from "#services/pool/engines/vllm/completions";
import { unlessRefused } from "#services/pool/engines/vllm/faults";
import { type Baseline, runCall, type Subject } from "#services/pool/engines/vllm/probes";
import type { Verdict } from "../finding.ts";

/** The server's own speculation may put several tokens in a chunk. */
const streamed = { tokens: 16, leastChunks: 4 };
/** A server may take some steps to notice a closed connection. */
const aborted = { tokens: 256, mostTokens: 32, pollMs: 250 };

export async function judgeStreaming(subject: Subject, { prompt, salt }: Baseline): Promise<Verdict> {
  const { timesMs } = await runCall(subject, { prompt, maxTokens: streamed.tokens, endless: true }, { salt });
  const detail = `${streamed.tokens} tokens came in ${timesMs.length} chunks`;
  if (timesMs.length >= streamed.leastChunks) return { state: "ok", detail };
  return { state: "warning", detail: `${detail}, so answers end late. Start vLLM with --stream-interval 1` };
}

/** Sums over the server's engines. */
async function readLoad({
  client,
  signal,
}: Subject): Promise<{ running: number; tokens: number } | undefined> {
  const text = (await unlessRefused(client.text("/metrics", undefined, signal))) ?? "";
  const [running, tokens] = ["num_requests_running", "generation_tokens_total"].map((name) => {
    const samples = [...text.matchAll(new RegExp(`^vllm:${name}(?:\\{.*\\})? (\\S+)$`, "gm"))];
    return samples.length === 0 ? undefined : samples.reduce((sum, [, value]) => sum + Number(value), 0);
  });
  return running === undefined || tokens === undefined ? undefined : { running, tokens };
}

/** Leaves a long answer at its first token, and counts how many more the server writes. */
export async function judgeAbort(subject: Subject, { prompt, salt }: Baseline): Promise<Verdict> {
  const { signal } = subject;
  const before = await readLoad(subject);
  if (!before)
    return { state: "skipped", detail: "/metrics has no counts. Start vLLM without --disable-log-stats" };
  if (before.running > 0)
    return { state: "skipped", detail: "the server has other work; try when it is idle" };
  const decoding = { prompt, maxTokens: aborted.tokens, endless: true };
  for await (const _ of decode(subject, decoding, { salt, priority: 0, signal })) break;

  // The count has settled once it stands still for a second.
  let written = -1;
  for (let still = 0; still < 4 && written <= aborted.mostTokens; ) {
    await sleep(aborted.pollMs, undefined, { signal });
    const total = ((await readLoad(subject))?.tokens ?? 0) - before.tokens;
    still = total === written ? still + 1 : 0;
    written = total;
  }
  if (written <= aborted.mostTokens)
    return {
      state: "ok",
      detail: `an abandoned answer stopped after ${written} of ${aborted.tokens} tokens`,
    };
  return {
    state: "warning",
    detail:
      "the server went on writing after the connection closed, unless another client was at work. Have any proxy pass streams and disconnects on at once, as nginx does with proxy_buffering off",
  };
}
