import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Report } from "#services/planner/bench/report/report";
import { reportText } from "#services/planner/bench/report/text";
import { outputOf, runTandem } from "../testing/command.ts";
import { requireData, scratchFolder } from "../testing/folders.ts";
import { installTimeoutMs, requireLlamaServer } from "./llama-server.ts";
import { giveRandomWeights } from "./random-model.ts";

const bench = async (...flags: string[]): Promise<Report> =>
  JSON.parse(await outputOf(["bench", "--json", ...flags]));

test("replays the same typing against both servers", { timeout: installTimeoutMs }, async (context) => {
  const report = await bench(
    ...["--preset", "tiny", "--only", "fim-20,plain", "--requests", "6"],
    ...["--llama-server", await requireLlamaServer(context)],
    ...["--traces", requireData(context, "editing-traces")],
  );
  expect(report.typing.map(({ origin }) => origin)).toEqual(["generated", "recorded"]);
  expect(report.races).toMatchObject([
    { name: "fim-20", markers: "declared", keystrokes: 6, faults: [] },
    { name: "plain", markers: "none", keystrokes: 6, faults: [] },
  ]);
  for (const { name, laps } of report.races) {
    for (const { all, recorded, samples, requests, outputTokens } of [laps.tandem, laps.llama]) {
      expect([all.cold.wholeMs.count, recorded.cold.wholeMs.count]).toEqual([4, 2]);
      expect(all.warm.wholeMs.count).toBe(requests - 2);
      if (name === "fim-20") expect(outputTokens).toBe(9 * requests);
      for (const { cold, cachedTokens, promptTokens, afterFirstTokenMs, wallMs } of samples) {
        if (cold) expect(cachedTokens).toBeLessThan(promptTokens / 4);
        expect(afterFirstTokenMs).toBeLessThan(wallMs);
      }
    }
  }
  expect(report.memory).toHaveLength(4);
  expect(report.targets).toHaveLength(13);
  expect(reportText(report)).toMatch(
    /\| recorded, warm +\| llama-server .*## Targets.*\| plain: total wait /s,
  );
});

test("uses a model's own markers, and says when typing is generated only", {
  timeout: installTimeoutMs,
}, async (context) => {
  const llamaServer = await requireLlamaServer(context);
  const model = await giveRandomWeights(
    join(requireData(context, "vocabularies"), "ggml-vocab-starcoder.gguf"),
  );
  const report = await bench(
    ...["--small", model, "--only", "fim-60", "--requests", "4", "--threads", "1"],
    ...["--prompt-tokens", "3000", "--llama-server", llamaServer],
  );
  expect(report.model).toMatchObject({ family: "starcoder", threads: 1 });
  expect(report.races).toMatchObject([{ markers: "own", window: { before: 60, after: 64 }, faults: [] }]);
  expect(reportText(report)).toContain("generated only");
});

test("measures Tandem alone without llama-server", { timeout: installTimeoutMs }, async () => {
  const out = join(scratchFolder(), "report.json");
  const text = await outputOf([
    ...["bench", "--preset", "tiny", "--only", "busy,healing,lookup", "--requests", "8", "--cuts", "3"],
    ...["--llama-server", "absent", "--out", out],
  ]);
  expect(JSON.parse(readFileSync(out, "utf8"))).toMatchObject({
    races: [],
    busy: { aloneMs: { count: 3 }, besideMs: { count: 3 } },
    healing: { cuts: 3, files: 1 },
    lookup: { vocabulary: "synthetic", tokens: 150_000 },
  });
  expect(text).toMatch(/## Targets\n\n.*\n.*\n\| busy: .*\n\| healing: .*\n\| lookup: .*\n\| memory: .*\n$/);
});

test.each([
  [["--llama-server", "absent"], "conda install -c conda-forge llama.cpp"],
  [["--only", "heeling"], "Did you mean healing?"],
  [["--requests", "many"], "a whole number"],
  [["--only", "busy", "--traces", "."], "no .json or .json.gz file"],
  [["--only", "busy", "--traces", "broken"], "is not an editing trace"],
  [["--only", "lookup", "--source", "short.py"], "at least 200 lines"],
  [["--only", "lookup", "--out", "nowhere/report.md"], "Cannot write nowhere/report.md"],
])("bench %j is refused before any model is loaded", async (flags, message) => {
  const cwd = scratchFolder({ "short.py": "print(1)\n", "broken/trace.json": "{}" });
  const { status, stdout, stderr } = await runTandem(["bench", "--small", "absent.gguf", ...flags], { cwd });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
