import {
  type Baseline,
  probeCache,
  probeHandoff,
  probePriority,
  type Subject,
} from "#services/pool/engines/vllm/probes";
import type { Verdict } from "../finding.ts";

const ok = (detail: string): Verdict => ({ state: "ok", detail });
const warning = (detail: string): Verdict => ({ state: "warning", detail });

export const judgeCache = async (subject: Subject, baseline: Baseline): Promise<Verdict> =>
  ({
    kept: ok("a repeated prompt is read from the cache, and only with its own salt"),
    off: warning("every keystroke is computed from the start. Start vLLM with --enable-prefix-caching"),
    uncounted: warning(
      "cached tokens are not counted, so neither the cache nor its salts can be checked. Start vLLM with --enable-prompt-tokens-details",
    ),
  })[await probeCache(subject, baseline)];

export const judgePriority = async (subject: Subject, baseline: Baseline): Promise<Verdict> =>
  ({
    scheduled: ok("the server schedules by priority"),
    accepted: {
      state: "skipped" as const,
      detail:
        "priorities are accepted, but the server does not say whether it runs with --scheduling-policy priority",
    },
    off: warning("the server schedules by arrival. Start vLLM with --scheduling-policy priority"),
  })[await probePriority(subject, baseline)];

export const judgeHandoff = async (subject: Subject, baseline: Baseline): Promise<Verdict> =>
  ({
    works: ok("a draft is checked in one pass, on top of the cache"),
    refused: warning(
      "drafts are off: /inference/v1/generate does not score them. Start vLLM with --enable-scale-out",
    ),
    uncached: warning(
      "drafts are off: a check showed no cached tokens. Start vLLM with --enable-prefix-caching and --enable-prompt-tokens-details",
    ),
    differs: warning(
      "drafts are off: a checked draft gave other tokens than plain decoding. Start vLLM with VLLM_BATCH_INVARIANT=1",
    ),
  })[await probeHandoff(subject, baseline)];
