import type { ErrorCode } from "#proto/errors";
import type { GenerateRequest, GenerateResult, ModelFacts } from "#proto/pool";
import type { PoolOptions } from "../options.ts";

export type ToChild =
  | { kind: "start"; options: PoolOptions }
  | { kind: "generate"; id: number; request: GenerateRequest }
  | { kind: "cancel"; id: number };

export type FromChild =
  | { kind: "on-gpu" }
  | { kind: "ready"; facts: ModelFacts }
  | { kind: "failed"; code: ErrorCode; message: string }
  | { kind: "result"; id: number; result: GenerateResult };
