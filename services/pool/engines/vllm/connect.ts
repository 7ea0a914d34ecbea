import type { EngineFeature } from "#proto/completion";
import { TandemError } from "#proto/errors";
import { obtainTokenizer, type TokenizerStore } from "../../models/tokenizer-source.ts";
import { type RemoteEngine, RemoteFault } from "../../remote/engine.ts";
import { verifyTokenizer } from "./agreement.ts";
import { type ClientOptions, VllmClient } from "./client.ts";
import { decode } from "./completions.ts";
import { checkDraft } from "./draft-check.ts";
import { unlessRefused } from "./faults.ts";
import { probeCache, probeHandoff, probePriority, requireHealing, runCall, takeBaseline } from "./probes.ts";
import { findModel, readVersion, type ServedModel } from "./served-model.ts";
import { type LoadedTokenizer, loadTokenizer } from "./vocabulary.ts";

export type VllmOptions = ClientOptions & {
  model?: string | undefined;
  tokenizer?: string | undefined;
  store: TokenizerStore;
};

/** A path on the server's machine is never read here: only a name on the hub is taken from it. */
export async function locateTokenizer(
  options: VllmOptions,
  { root }: ServedModel,
  signal: AbortSignal,
): Promise<string> {
  if (options.tokenizer) return obtainTokenizer(options.tokenizer, options.store, signal);
  const advice = "Give its tokenizer.json, or hf:OWNER/NAME, with --vllm-tokenizer.";
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(root))
    throw new TandemError(
      "model-missing",
      `The server's model is ${root}, which is no name on the hub. ${advice}`,
    );
  return obtainTokenizer(`hf:${root}`, options.store, signal).catch((cause) => {
    throw cause instanceof TandemError
      ? new TandemError(cause.code, `${cause.message} ${advice}`, { cause })
      : cause;
  });
}

/** A mistaken URL or key throws here. Each call of the result finds out afresh what the server is and can do. */
export function vllmConnector(options: VllmOptions): (signal: AbortSignal) => Promise<RemoteEngine> {
  const client = new VllmClient(options);
  let verified: LoadedTokenizer | undefined;
  return async (signal) => {
    const model = await findModel(client, options.model, signal);
    const endpoint = { client, model };
    const path = await locateTokenizer(options, model, signal);
    // Loading holds up the event loop, so a file is read again only after a mismatch.
    const tokenizer = verified?.path === path ? verified : await loadTokenizer(path);
    verified = undefined;
    const vocabulary = await verifyTokenizer(endpoint, tokenizer, signal);
    verified = tokenizer;

    const subject = { ...endpoint, vocabulary, signal };
    const baseline = await takeBaseline(subject);
    await requireHealing(subject, baseline);
    const features: EngineFeature[] = ["healing"];
    if ((await probeCache(subject, baseline)) !== "uncounted") features.push("cached-tokens");
    if ((await probePriority(subject, baseline)) !== "off") features.push("priority");
    if ((await probeHandoff(subject, baseline)) === "works") features.push("handoff");
    const ranked = features.includes("priority") ? {} : { priority: 0 };

    return {
      name: model.name,
      facts: { name: "vllm", version: await readVersion(client, signal), features: features.sort() },
      vocabulary,
      contextTokens: model.contextTokens,
      speed: baseline.speed,
      decode: (decoding, context) => decode(endpoint, decoding, { ...context, ...ranked }),
      checkDraft: (prompt, draft, context) => checkDraft(endpoint, prompt, draft, { ...context, ...ranked }),
      async heartbeat(thorough, signal) {
        await unlessRefused(client.text("/health", undefined, signal));
        if (JSON.stringify(await findModel(client, options.model, signal)) !== JSON.stringify(model))
          throw new RemoteFault("changed", `${client.url} now serves another model.`);
        if (!thorough) return;
        await runCall({ ...endpoint, signal }, { prompt: baseline.prompt.slice(0, 2), maxTokens: 1 }).catch(
          (error) => {
            // Shedding load is a sign of life, once /health has passed.
            if (!(error instanceof RemoteFault && error.kind === "busy")) throw error;
          },
        );
      },
    };
  };
}
