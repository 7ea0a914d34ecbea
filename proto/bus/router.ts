import { z } from "zod";
import { Caller } from "../caller.ts";
import { CompletionReply, CompletionRequest } from "../completion.ts";
import { KeyEntry, Spending } from "../directory.ts";
import { errorCodes } from "../errors.ts";
import { Feedback, OutcomeCounts } from "../feedback.ts";
import { type Reports, TenantReport } from "../limiting.ts";
import { RoutingStatus } from "../routing.ts";
import { CompletionEvent } from "../usage.ts";
import type { Contract, MethodOf, RequestOf, ResultOf, Topic } from "./contract.ts";
import { PeerTenant } from "./directory.ts";
import { PeerCall } from "./pool.ts";

const Share = z.number().min(0).max(1);

/** Not strict, unlike the HTTP body: an unknown field comes from a newer router, and is no mistake. */
const Forwarded = z.object({
  ...CompletionRequest.shape,
  overrides: z.object(CompletionRequest.shape.overrides.unwrap().shape).optional(),
  caller: Caller,
  dialect: z.string().optional(),
  warmUp: z.boolean().optional(),
  prefetch: z.enum(["marked", "possible"]).optional(),
  stops: z.array(z.string()).optional(),
  maxTokens: z.number().optional(),
});

const PeerReply = CompletionReply.extend({
  calls: z.array(PeerCall),
  sharedCalls: z.array(PeerCall).optional(),
});

const Refusal = z.object({
  code: z.enum(errorCodes).catch("internal"),
  message: z.string(),
  retryAfterSeconds: z.number().optional(),
});

/** `event` is for the caller to record, since only the router that holds the connection knows who answered it. */
const event = CompletionEvent.optional();

export const DialTurn = z.object({ dial: Share.nullable(), atMs: z.number() });
export type DialTurn = z.infer<typeof DialTurn>;

export const RouterFacts = z.object({
  /** `own`: it has the admin key. `learnt`: it has none, and knows that the cluster has keys on. */
  keys: z.enum(["own", "learnt", "off"]).catch("learnt"),
  hasCopy: z.boolean(),
  turn: DialTurn.optional(),
});
export type RouterFacts = z.infer<typeof RouterFacts>;

/** Part of a router's copy of the directory. Pages belong together only if their `cursor` is the same. */
export const CopyPage = z.object({
  cursor: z.string(),
  /** Since the copy was last known to be up to date. */
  ageMs: z.number().min(0),
  tenants: z.array(PeerTenant),
  keys: z.array(KeyEntry),
  /** The next page's `offset`. */
  next: z.int().optional(),
});
export type CopyPage = z.infer<typeof CopyPage>;

export const routerContract = {
  name: "router",
  version: 1,
  ownsKeys: true,
  methods: {
    complete: {
      request: Forwarded,
      result: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("answered"), reply: PeerReply, event }),
        z.object({ kind: z.literal("refused"), refusal: Refusal, event }),
      ]),
    },
    feedback: { request: z.object({ ...Feedback.shape, caller: Caller }), result: z.boolean() },
    counts: {
      request: z.object({ caller: Caller.optional() }),
      result: z.object({ routing: RoutingStatus, outcomes: OutcomeCounts }),
    },
    copy: { request: z.object({ offset: z.int().min(0) }), result: CopyPage.nullable() },
    spending: { request: z.object({}), result: z.array(Spending).nullable() },
  },
  facts: RouterFacts,
} satisfies Contract;
export type RouterContract = typeof routerContract;

/** The other routers, as one of them sees them. */
export interface Peers extends Reports {
  /** Undefined when it is this router, or none is ready. */
  ownerOf(developer: string): string | undefined;
  others(): { id: string; facts: RouterFacts | undefined }[];
  /** Whether each control that is running has keys on. */
  controlsKeysOn(): boolean[];
  /** Whether the last control to run had keys on. It never rejects. */
  recallKeysOn(): Promise<boolean>;
  /** Resolves once there is a connection, and whoever is running has had time to say so. */
  discovered(): Promise<void>;
  /** Rejects as soon as the router is gone or silent, and at the deadline. */
  call<M extends MethodOf<RouterContract>>(
    router: string,
    method: M,
    request: RequestOf<RouterContract, M>,
    limit: { deadlineMs: number; signal?: AbortSignal | undefined },
  ): Promise<ResultOf<RouterContract, M>>;
}

export const keysNote = { bucket: "tandem-cluster", key: "keys" };
export const KeysNote = z.object({ version: z.literal(1), keysOn: z.boolean() });
export type KeysNote = z.infer<typeof KeysNote>;

export const tenantReports: Topic<{ router: string; tenants: TenantReport[] }> = {
  subject: "tandem.routers.reports",
  message: z.object({ router: z.string(), tenants: z.array(TenantReport) }),
};

/** Sets every router's dial. `null` returns each to its own setting. */
export const dialTurned: Topic<{ dial: number | null }> = {
  subject: "tandem.dial",
  message: DialTurn.pick({ dial: true }),
};
