import { toBytes } from "#services/pool/engines/engine";
import { Refusal } from "./rules.ts";

const blockTokens = 16;
/** With one thread and passes this short, libllama's sums do not depend on how a prompt is divided. */
const passTokens = 32;
const mostCached = 24;

/** The only regular expressions that the stand-in can follow: a literal, then anything. */
function literalOf(regex) {
  const literal = /^((?:[A-Za-z0-9\u0080-\uffff]|\\u[0-9a-f]{4})*)\[\\s\\S\]\*$/.exec(regex)?.[1];
  if (literal === undefined) throw new Refusal(400, "a regex beyond the stand-in");
  return toBytes(JSON.parse(`"${literal}"`));
}

function argmax(values, except = -1) {
  let best = except === 0 ? 1 : 0;
  for (let id = 0; id < values.length; id++) if (id !== except && values[id] > values[best]) best = id;
  return best;
}

/** `token` first, then `ids` or the top two, as [id, logprob]. */
function describeRow(logits, token, flags, ids) {
  const best = argmax(logits);
  let total = 0;
  for (const logit of logits) total += Math.exp(logit - logits[best]);
  const shift = flags.logprobsMode === "raw_logits" ? 0 : logits[best] + Math.log(total);
  const listed = new Set([token, ...(ids ?? [best, argmax(logits, best)])]);
  return [...listed].map((id) => [id, Math.max(-9999, logits[id] - shift)]);
}

/** vLLM's sampler and prefix cache over one slot of a real engine. Calls take turns. */
export class Model {
  #engine;
  #cache = [];
  #turn = Promise.resolve();
  running = 0;
  generatedTokens = 0;

  constructor(engine) {
    this.#engine = engine;
  }

  /** `emit` gets each token's row. */
  run(call, flags, isAborted, emit) {
    this.running++;
    const result = this.#turn
      .then(() => this.#run(call, flags, isAborted, emit))
      .finally(() => this.running--);
    this.#turn = result.catch(() => {});
    return result;
  }

  async clear() {
    await this.#turn;
    for (const { state } of this.#cache.splice(0)) state.free();
  }

  async #run({ prompt, params, salt }, flags, isAborted, emit) {
    const { pieces, specialNames } = this.#engine.vocabulary;
    let owed = params.structured_outputs ? literalOf(params.structured_outputs.regex) : "";
    const scoring = params.prompt_logprobs != null;
    const start = scoring ? (params.prompt_logprob_start ?? 0) : prompt.length - 1;
    // v1/request.py, get_prefix_cache_hit_limit
    const skip = !flags.prefixCaching || (params.skip_reading_prefix_cache ?? scoring);
    const cachedTokens = this.#restore(prompt, salt, skip ? 0 : start);
    const fed = prompt.slice(0, cachedTokens);
    const rows = await this.#feed(fed, prompt.slice(cachedTokens), start);
    const promptRows = prompt.map((token, i) =>
      i > start ? describeRow(rows[i - start - 1], token, flags) : null,
    );

    const ends = [0, ...(params.stop_token_ids ?? [])];
    const penalty = params.repetition_penalty ?? flags.repetitionPenalty;
    let finish = "";
    for (let count = 1, raw = rows.at(-1); !finish; count++) {
      if (isAborted()) {
        finish = "abort";
        break;
      }
      // A grammar comes before the log-probabilities, and takes a marker for its name. The other masks come after them.
      if (owed) {
        raw = raw.map((logit, id) => {
          const piece = id === 0 ? "" : pieces[id] || toBytes(specialNames.get(id) ?? "");
          return piece && (piece.startsWith(owed) || owed.startsWith(piece)) ? logit : -Infinity;
        });
      }
      const logits = params.allowed_token_ids ? raw.map(() => -Infinity) : raw.slice();
      for (const id of params.allowed_token_ids ?? []) logits[id] = raw[id];
      for (const id of new Set(fed)) logits[id] *= logits[id] > 0 ? 1 / penalty : penalty;
      if (count <= (params.min_tokens ?? 0)) for (const id of ends) logits[id] = -Infinity;
      const token = argmax(logits);
      owed = owed.slice((pieces[token] || specialNames.get(token)).length);
      finish = ends.includes(token) ? "stop" : count >= params.max_tokens ? "length" : undefined;
      this.generatedTokens++;
      emit(describeRow(raw, token, flags, params.logprob_token_ids), finish);
      if (!finish) [raw] = await this.#feed(fed, [token], 0);
    }
    this.#cache.push({ salt, tokens: fed, state: this.#engine.save(0) });
    if (this.#cache.length > mostCached) this.#cache.shift().state.free();
    return { cachedTokens, promptRows, finish };
  }

  /** Whole blocks only, and only those written under the same salt. */
  #restore(prompt, salt, limit) {
    let best = { length: 0 };
    for (const entry of this.#cache.filter((entry) => entry.salt === salt)) {
      let shared = 0;
      while (shared < limit && entry.tokens[shared] === prompt[shared]) shared++;
      const length = shared - (shared % blockTokens);
      if (length > best.length) best = { length, entry };
    }
    if (best.entry && !this.#engine.restore(0, best.entry.state))
      throw new Error("the state was not restored");
    this.#engine.truncate(0, best.length);
    return best.length;
  }

  /** Appends to `fed`. Gives the logits of the positions from `start` on. */
  async #feed(fed, tokens, start) {
    const rows = [];
    for (let i = 0; i < tokens.length; i += passTokens) {
      const part = tokens.slice(i, i + passTokens);
      const outputs = Math.max(0, Math.min(part.length, fed.length + part.length - start));
      const logits = await this.#engine.run([{ slot: 0, position: fed.length, tokens: part, outputs }]);
      rows.push(...logits.map((row) => row.slice()));
      fed.push(...part);
    }
    return rows;
  }
}
