import { z } from "zod";
import type { Tier } from "../completion.ts";
import { Finish, Generated, GenerateRequest, Refused, TierStatus } from "../pool.ts";
import type { Contract } from "./contract.ts";

const pool = {
  version: 1,
  methods: {
    generate: {
      // Giving up early only saves time, so a rule that is not understood can be left out. A stop rule cannot.
      request: GenerateRequest.extend({ giveUp: GenerateRequest.shape.giveUp.catch(undefined) }),
      result: z.discriminatedUnion("kind", [
        // Text that ended for an unknown reason is not trusted to be whole.
        Generated.extend({ finish: Finish.catch("length") }),
        Refused.extend({ reason: Refused.shape.reason.catch("unavailable") }),
      ]),
    },
    forget: { request: z.object({ tenant: z.string() }), result: z.void(), outlivesCaller: true },
  },
  facts: TierStatus.extend({ state: TierStatus.shape.state.catch("down") }),
} satisfies Omit<Contract, "name">;

export const poolContract = (tier: Tier) => ({ name: `pool-${tier}`, ...pool }) satisfies Contract;
