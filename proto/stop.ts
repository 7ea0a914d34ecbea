/** When a pool stops generating. It is data, because the router, which knows the syntax, may be elsewhere. */
export type StopRule = { maxTokens: number } & (
  | { kind: "line" }
  /** Exactly `maxTokens` tokens, with end tokens banned. Zero only fills the cache. */
  | { kind: "count" }
);
