import { LRUCache } from "lru-cache";
import { Drafter } from "./drafts/drafter.ts";
import type { PassCosts } from "./drafts/pass-costs.ts";
import { type Cached, chooseEvicted } from "./fairness/eviction.ts";
import type { Holder } from "./fairness/holder.ts";
import { DocumentPrompt, type PromptFormat } from "./prompt/document-prompt.ts";

export type Document = Cached & { prompt: DocumentPrompt; answers: string[] };

export const mostDocuments = 128;
const mostTenants = 1024;

/** What a pool remembers beside its KV caches: each document's prompt and answers, and how each tenant's drafts fare. */
export class Documents {
  readonly #format: PromptFormat;
  readonly #now: () => number;
  /** The least recently used first. */
  readonly #documents = new Map<string, Document>();
  /** Shared counts would let one tenant's text set the length of another's drafts, which replies report. */
  readonly #drafters: LRUCache<string, Drafter>;

  constructor(format: PromptFormat, passCosts: PassCosts, now: () => number) {
    this.#format = format;
    this.#now = now;
    this.#drafters = new LRUCache({
      max: mostTenants,
      memoMethod: () => new Drafter(format.tokenizer, passCosts),
    });
  }

  open(holder: Holder): Document {
    const usedAtMs = this.#now();
    const known = this.#documents.get(holder.document);
    const document = known ?? { holder, usedAtMs, prompt: new DocumentPrompt(this.#format), answers: [] };
    document.usedAtMs = usedAtMs;
    this.#documents.delete(holder.document);
    this.#documents.set(holder.document, document);
    if (this.#documents.size > mostDocuments) {
      const evicted = chooseEvicted([...this.#documents.values()], usedAtMs);
      if (evicted) this.#documents.delete(evicted.holder.document);
    }
    return document;
  }

  drafterOf(tenant: string): Drafter {
    return this.#drafters.memo(tenant);
  }

  forget(tenant: string): void {
    this.#drafters.delete(tenant);
    for (const [key, { holder }] of this.#documents)
      if (holder.tenant === tenant) this.#documents.delete(key);
  }
}
