import type { AssembleRequest, Assembler } from "#proto/assembler";
import { assemblerContract } from "#proto/bus/assembler";
import { TandemError } from "#proto/errors";
import type { Indexes } from "#proto/repositories";
import type { Bus } from "./bus.ts";
import { reach } from "./reach.ts";
import { type ServeOptions, type Serving, serve } from "./serve.ts";

/** Only a backstop: the router aborts its searches much sooner. */
const deadlineMs = 5_000;
/** A status is asked for by health checks, which must not hang with an assembler. */
const listDeadlineMs = 1_500;

export function serveAssembler(
  bus: Bus,
  assembler: Assembler,
  indexes: Indexes | undefined,
  options?: ServeOptions<undefined>,
): Serving {
  return serve(
    bus,
    assemblerContract,
    {
      assemble: (request, signal) => assembler.assemble(request, signal),
      refine: (request, signal) => assembler.refine(request, signal),
      repositories: async ({ tenant }) => (await indexes?.of(tenant).repositories()) ?? [],
    },
    options,
  );
}

const keyOf = ({ caller, repository = "" }: AssembleRequest): string => `${caller.tenant}/${repository}`;

const refuseSearch = (): Promise<never> =>
  Promise.reject(new TandemError("internal", "An index is searched only by the assembler that holds it."));

/** `indexes` lists a tenant's repositories, and cannot be searched. */
export function remoteAssembler(bus: Bus): { assembler: Assembler; indexes: Indexes } {
  const assemblers = reach(bus, assemblerContract);
  return {
    assembler: {
      assemble: (request, signal) =>
        assemblers.call("assemble", request, { key: keyOf(request), deadlineMs, signal }),
      refine: (request, signal) =>
        assemblers.call("refine", request, { key: keyOf(request), deadlineMs, signal }),
    },
    indexes: {
      of: (tenant) => ({
        repositories: () =>
          assemblers.call("repositories", { tenant }, { key: `${tenant}/`, deadlineMs: listDeadlineMs }),
        search: refuseSearch,
        findDefinitions: refuseSearch,
        findFiles: refuseSearch,
      }),
    },
  };
}
