import { z } from "zod";
import { Call, EngineFeature, type Tier } from "../completion.ts";
import { EngineFacts, Finish, Generated, GenerateRequest, ModelFacts, Refused, TierStatus } from "../pool.ts";
import type { Contract } from "./contract.ts";

/** Features only describe, so one from a newer release is left out, and costs neither the answer nor the facts. */
const KnownFeatures = z
  .array(z.string())
  .transform((names) => names.flatMap((name) => EngineFeature.safeParse(name).data ?? []));

export const PeerCall = Call.extend({ used: KnownFeatures.optional() });

const pool = {
  version: 1,
  methods: {
    generate: {
      // Giving up early only saves time, so a rule that is not understood can be left out. A stop rule cannot.
      request: GenerateRequest.extend({ giveUp: GenerateRequest.shape.giveUp.catch(undefined) }),
      result: z.discriminatedUnion("kind", [
        // Text that ended for an unknown reason is not trusted to be whole.
        Generated.extend({ finish: Finish.catch("length"), call: PeerCall }),
        Refused.extend({ reason: Refused.shape.reason.catch("unavailable") }),
      ]),
    },
    forget: { request: z.object({ tenant: z.string() }), result: z.void(), outlivesCaller: true },
  },
  facts: TierStatus.extend({
    state: TierStatus.shape.state.catch("down"),
    model: ModelFacts.extend({
      engine: EngineFacts.extend({ features: KnownFeatures }).optional(),
    }).optional(),
  }),
} satisfies Omit<Contract, "name">;

export const poolContract = (tier: Tier) => ({ name: `pool-${tier}`, ...pool }) satisfies Contract;
