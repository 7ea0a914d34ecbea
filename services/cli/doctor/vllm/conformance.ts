import { verifyTokenizer } from "#services/pool/engines/vllm/agreement";
import { VllmClient } from "#services/pool/engines/vllm/client";
import { locateTokenizer, type VllmOptions } from "#services/pool/engines/vllm/connect";
import { requireHealing, type Subject, takeBaseline } from "#services/pool/engines/vllm/probes";
import { findModel, pinnedVersion, readVersion } from "#services/pool/engines/vllm/served-model";
import { loadTokenizer } from "#services/pool/engines/vllm/vocabulary";
import { chooseTemplate } from "#services/pool/prompt/template";
import { requireContext } from "#services/pool/remote/session";
import type { Settings } from "../../settings/table.ts";
import { check, type Finding, type Verdict } from "../finding.ts";
import { judgeCache, judgeHandoff, judgePriority } from "./features.ts";
import { judgeAbort, judgeStreaming } from "./streams.ts";

type Prompting = Pick<Settings, "family" | "fimTokens" | "promptTokens">;

/** A check whose result the later ones need. Undefined when it has failed. */
async function* establish<T>(
  name: string,
  find: () => Promise<[T, string]>,
): AsyncGenerator<Finding, T | undefined> {
  let found: T | undefined;
  yield await check(name, async () => {
    const [value, detail] = await find();
    found = value;
    return { state: "ok", detail };
  });
  return found;
}

/** Tries all that a pool asks of a vLLM server, with made-up prompts. */
export async function* examineVllm(
  options: VllmOptions,
  prompting: Prompting,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const endpoint = yield* establish("server", async () => {
    const client = new VllmClient(options);
    const model = await findModel(client, options.model, signal);
    return [{ client, model }, `${client.url} serves ${model.name}`];
  });
  if (!endpoint) return;
  const { client, model } = endpoint;
  yield check("version", async () => judgeVersion(await readVersion(client, signal)));
  yield check("context", () => {
    requireContext(model.contextTokens, prompting.promptTokens);
    return { state: "ok", detail: `${model.contextTokens} tokens` };
  });

  const vocabulary = yield* establish("tokenizer", async () => {
    const tokenizer = await loadTokenizer(await locateTokenizer(options, model, signal));
    const verified = await verifyTokenizer(endpoint, tokenizer, signal);
    const { name } = chooseTemplate(verified, prompting);
    return [
      verified,
      `the server agrees with ${tokenizer.path}: ${verified.pieces.length} tokens, family ${name}`,
    ];
  });
  if (!vocabulary) return;
  const subject: Subject = { ...endpoint, vocabulary, signal };
  const baseline = yield* establish("logprobs", async () => {
    const taken = await takeBaseline(subject);
    const { prefillTokensPerSecond, stepMs } = taken.speed;
    return [
      taken,
      `given for token ids; prefills ${prefillTokensPerSecond} tokens a second, a step takes ${stepMs} ms`,
    ];
  });
  if (!baseline) return;

  yield check("healing", async () => {
    await requireHealing(subject, baseline);
    return { state: "ok", detail: "constrained output reproduces typed text" };
  });
  yield check("cache", () => judgeCache(subject, baseline));
  yield check("priority", () => judgePriority(subject, baseline));
  yield check("handoff", () => judgeHandoff(subject, baseline));
  yield check("streaming", () => judgeStreaming(subject, baseline));
  yield check("abort", () => judgeAbort(subject, baseline));
}

function judgeVersion(version: string): Verdict {
  if (version.split("+")[0] === pinnedVersion) return { state: "ok", detail: `vLLM ${version}` };
  return {
    state: "warning",
    detail: `vLLM ${version}; Tandem follows the source of ${pinnedVersion}. If a check below fails, try pip install vllm==${pinnedVersion}`,
  };
}
