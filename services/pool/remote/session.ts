import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";
import type { ModelFacts } from "#proto/pool";
import { Documents } from "../documents.ts";
import type { PoolOptions } from "../options.ts";
import { type PromptFormat, snippetBudget } from "../prompt/document-prompt.ts";
import { chooseTemplate } from "../prompt/template.ts";
import { Tokenizer } from "../prompt/tokenizer.ts";
import { lateBudget, promptBudget } from "../sizing.ts";
import type { Watched } from "./circuit.ts";
import type { RemoteEngine } from "./engine.ts";

export type SessionOptions = Pick<
  PoolOptions,
  "layout" | "family" | "fimTokens" | "promptTokens" | "matchPromptTokens"
> & { concurrency: number };

/** All that depends on which model the server has. It is dropped when the circuit opens. */
export type Session = Watched & {
  engine: RemoteEngine;
  format: PromptFormat;
  documents: Documents;
  endTokens: number[];
  model: ModelFacts;
};

/** A server takes few. Any other control token ends an answer too, by an abort. */
const mostEndTokens = 64;
const leastPromptTokens = 256;

export function requireContext(contextTokens: number, promptTokens = leastPromptTokens): void {
  const needed = promptTokens + limits.outputTokens + 1;
  if (needed > contextTokens) {
    throw new TandemError(
      "invalid-setting",
      `The server reads at most ${contextTokens} tokens, and a prompt with its answer needs ${needed}. Raise vLLM's --max-model-len, or lower promptTokens.`,
    );
  }
}

export function openSession(engine: RemoteEngine, options: SessionOptions, now: () => number): Session {
  const { vocabulary, contextTokens, speed } = engine;
  const template = chooseTemplate(vocabulary, options);
  const markers = Object.values(template.markers).flat();
  const tokenizer = new Tokenizer(vocabulary, markers);
  // The last place is for the token that a draft's check chooses.
  const slotTokens = contextTokens - 1;
  requireContext(contextTokens, options.promptTokens);
  // A server on a GPU need not keep to the budget of a small tier on a CPU.
  const affordable = [undefined, options.matchPromptTokens].map((match) =>
    promptBudget(speed.prefillTokensPerSecond, slotTokens, match),
  );
  const budget = options.promptTokens ?? Math.max(...affordable);
  const lateTokens = lateBudget(speed.prefillTokensPerSecond);
  const format = { tokenizer, template, layout: options.layout, budget, slotTokens, lateTokens };
  return {
    engine,
    format,
    documents: new Documents(format, [], now),
    endTokens: [...new Set([...markers, ...tokenizer.specialNames.keys()])].slice(0, mostEndTokens),
    heartbeat: (thorough, signal) => engine.heartbeat(thorough, signal),
    model: {
      name: engine.name,
      family: template.name,
      device: "remote",
      gpu: false,
      threads: 0,
      weightsMb: 0,
      cacheMb: 0,
      promptTokens: budget,
      snippetTokens: snippetBudget(budget),
      slots: options.concurrency,
      ...speed,
      engine: engine.facts,
    },
  };
}
