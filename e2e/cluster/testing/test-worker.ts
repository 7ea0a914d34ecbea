import { bundleProgram } from "./test-worker-bundle.js";

/** What a worker with `--visits` lists at GET /visits. All processes of a machine share the clock. */
export type Visit = { document: string; atMs: number };

let bundled: Promise<string> | undefined;

/**
 * The `program` of a worker whose engine computes nothing, for `cluster.add("pool", flags, { program })`. It takes
 * the flags of `tandem run pool`, and `--pass-ms N` for the time of each pass. A keystroke takes about four passes,
 * a cold prompt one more for each 512 tokens, and four documents share a pass.
 */
export async function testWorker(): Promise<string[]> {
  bundled ??= bundleProgram("e2e/cluster/testing/test-worker-main.ts");
  return [await bundled];
}
