import { z } from "zod";
import { AssembleRequest, Context, Refinement, RefineRequest } from "../assembler.ts";
import { RepositoryStatus } from "../repositories.ts";
import type { Contract } from "./contract.ts";

const Repository = RepositoryStatus.extend({
  // Whether it can be searched is told by its snapshot, so an unknown state does no harm as one in between.
  state: RepositoryStatus.shape.state.catch("indexing"),
  root: z.string().optional(),
  remotes: z.array(z.string()),
});

export const assemblerContract = {
  name: "assembler",
  version: 1,
  methods: {
    assemble: { request: AssembleRequest, result: Context },
    refine: { request: RefineRequest, result: Refinement },
    repositories: { request: z.object({ tenant: z.string() }), result: z.array(Repository) },
  },
} satisfies Contract;
