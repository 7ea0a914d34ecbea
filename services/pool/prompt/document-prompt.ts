import type { Snippet } from "#proto/completion";
import type { GenerateRequest } from "#proto/pool";
import type { Bytes } from "../engines/engine.ts";
import { healTail } from "../healing/tail.ts";
import type { PoolOptions } from "../options.ts";
import { ChunkCache } from "./chunk-cache.ts";
import { writeHeading } from "./heading.ts";
import { addLateSnippets, type Prefix } from "./late-snippets.ts";
import type { Template } from "./template.ts";
import type { Tokenizer } from "./tokenizer.ts";
import { pinWindow, sharedLength } from "./window.ts";

export type PromptFormat = {
  tokenizer: Tokenizer;
  template: Template;
  layout: PoolOptions["layout"];
  budget: number;
  /** What late snippets may add to the budget, as far as the slot has room. */
  lateTokens: number;
  slotTokens: number;
};

export type Prompt = { tokens: number[]; tail: Bytes; lateSnippetsUsed: number };

/** Shares of the budget. They are fixed, so that typing never changes how the snippets or the suffix are cut. */
const shares = { name: 0.08, snippets: 0.25, suffix: 0.3 };
const mostSnippetTokens = 600;
/** Typing after the middle marker is rare in training data, so a long run of it moves back into the prefix. */
const typedTokens = { most: 256, atFirst: 64 };

export const snippetBudget = (budget: number): number =>
  Math.min(mostSnippetTokens, Math.floor(shares.snippets * budget));

/** Builds one document's prompts so that each repeats as much of the last as it can. */
export class DocumentPrompt {
  readonly #format: PromptFormat;
  readonly #chunks: ChunkCache;
  #window = "";
  /** The last prompt up to its middle marker, and how many of the prefix's tokens stood before the suffix. */
  #anchored = { stem: [] as number[], anchor: 0 };

  constructor(format: PromptFormat) {
    this.#format = format;
    this.#chunks = new ChunkCache(format.tokenizer);
  }

  build(request: GenerateRequest): Prompt {
    const { tokenizer, template, budget } = this.#format;
    const { markers, order } = template;
    this.#chunks.beginRequest();

    const heading = writeHeading(template, {
      ...request,
      path: this.#fitName(request.path),
      repository: this.#fitName(request.repository),
      snippets: this.#fitSnippets(request.snippets),
    });
    const outside = heading.outside.flatMap((part) =>
      typeof part === "string" ? this.#chunks.encode(part) : part,
    );
    const suffix = order === "prefix-only" ? [] : this.#fitSuffix(request.suffix);
    const [before, after] =
      order === "suffix-first"
        ? [[...markers.start, ...outside, ...markers.suffix, ...suffix, ...markers.prefix], markers.middle]
        : [
            [...markers.start, ...outside, ...markers.prefix],
            [...markers.suffix, ...suffix, ...markers.middle],
          ];

    const lead = (tokenizer.leadingSpace ? " " : "") + heading.inside;
    const leadTokens = this.#chunks.encode(lead).length;
    const room = Math.max(16, budget - before.length - after.length - leadTokens);
    const count = (text: string, enough: number): number =>
      Math.max(0, this.#chunks.encode(lead + text, enough + leadTokens).length - leadTokens);
    this.#window = pinWindow(request.prefix, this.#window, room, count);

    // The first logits need a token before them.
    const protect = before.length + after.length === 0 ? 1 : 0;
    const read = (window: string): Prefix => {
      const tokens = this.#chunks.encode(lead + window);
      if (!request.healing) return { tokens, kept: tokens.length, tail: "" };
      const { kept, tail } = healTail(tokens.slice(protect), tokenizer.pieces, tokenizer.index);
      return { tokens, kept: kept + protect, tail };
    };
    const plain = read(this.#window);
    const stemAt = (anchor: number): number[] => before.concat(plain.tokens.slice(0, anchor), after);
    const anchor = this.#placeAnchor(plain.tokens, plain.kept, stemAt);

    const spare = this.#format.slotTokens - request.stop.maxTokens - before.length - after.length;
    const { used, tokens, kept, tail } = addLateSnippets(request, {
      window: this.#window,
      plain,
      read,
      fixedTokens: this.#isAnchored ? anchor : 0,
      mostTokens: Math.min(spare, plain.tokens.length + this.#format.lateTokens),
    });
    const at = this.#isAnchored ? anchor : kept;
    return {
      tokens: before.concat(tokens.slice(0, at), after, tokens.slice(at, kept)),
      tail,
      lateSnippetsUsed: used,
    };
  }

  get #isAnchored(): boolean {
    return this.#format.layout === "anchored" && this.#format.template.order === "prefix-first";
  }

  /** The anchor stays while everything before the middle marker is as it was: the keystroke is then an append. */
  #placeAnchor(prefix: number[], kept: number, stemAt: (anchor: number) => number[]): number {
    const { tokenizer } = this.#format;
    if (!this.#isAnchored) return kept;
    const { stem, anchor } = this.#anchored;
    const fits = stem.length > 0 && anchor <= kept && kept - anchor <= typedTokens.most;
    if (fits && sharedLength(stemAt(anchor), stem) === stem.length) return anchor;

    // Before the line's newline, not after it: healing takes that token back while the line is blank.
    const newline = prefix.findLastIndex((token) => tokenizer.pieces[token]?.includes("\n"));
    const moved = Math.min(kept, Math.max(0, newline, kept - typedTokens.atFirst));
    this.#anchored = { stem: stemAt(moved), anchor: moved };
    return moved;
  }

  /** A long name keeps its end, which has the file's type. */
  #fitName(name: string | undefined): string | undefined {
    const { tokenizer, budget } = this.#format;
    const tokens = this.#chunks.encode(name ?? "");
    const most = Math.floor(shares.name * budget);
    return tokens.length > most ? tokenizer.describe(tokens.slice(-most)) : name;
  }

  #fitSuffix(suffix: string): number[] {
    const most = Math.floor(shares.suffix * this.#format.budget);
    return this.#chunks.encode(suffix, most).slice(0, most);
  }

  /** Takes the most useful first, cuts the last to whole lines, and puts the most useful nearest the cursor. */
  #fitSnippets(snippets: readonly Snippet[]): Snippet[] {
    let room = snippetBudget(this.#format.budget);
    const fitted: Snippet[] = [];
    for (const { path, text } of snippets) {
      room -= this.#chunks.encode(path).length + 4;
      const tokens = this.#chunks.encode(text, room);
      if (tokens.length <= room) fitted.unshift({ path, text });
      else if (room > 0) {
        const start = this.#format.tokenizer.describe(tokens.slice(0, room));
        if (start.includes("\n")) fitted.unshift({ path, text: start.slice(0, start.lastIndexOf("\n")) });
      }
      room -= tokens.length;
      if (room <= 0) break;
    }
    return fitted;
  }
}
