import type { Assembler } from "#proto/assembler";
import type { Indexes } from "#proto/repositories";
import { assemble } from "./assemble.ts";
import { refine } from "./refine.ts";

export type AssemblerOptions = {
  indexes?: Indexes | undefined;
  /** How long to wait for the index when the caller's signal allows longer. */
  patienceMs?: number;
};

/** Keeps no state: the same request on the same snapshots gets the same snippets. */
export function createAssembler({ indexes, patienceMs = 500 }: AssemblerOptions = {}): Assembler {
  const library = { indexes, patienceMs };
  return {
    assemble: (request, signal) => assemble(library, request, signal),
    refine: (request, signal) => refine(library, request, signal),
  };
}
