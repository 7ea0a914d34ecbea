import { TandemError } from "#proto/errors";
import type { GitLocation, Reach } from "#proto/indexing";
import type { Checkout } from "../../sources/checkout.ts";
import { findWithinRoots } from "./folder.ts";
import { pinHost, type Resolver } from "./host.ts";
import { checkBranch, readUrl } from "./location.ts";

/** Where a URL was found to lead, and to be allowed to. */
export type Origin = { checkout: Checkout } | { addresses: string[] };

type Request = GitLocation & { reach: Reach };
type Machine = { indexesDir: string; resolve: Resolver };

/** Called before every fetch, since DNS, the disk and the operator's rules all change. */
export async function findOrigin({ url, branch, reach }: Request, machine: Machine): Promise<Origin> {
  const parsed = readUrl(url);
  if (branch !== undefined) checkBranch(branch);
  if (parsed.protocol !== "file:") return { addresses: await pinHost(parsed, reach.hosts, machine.resolve) };
  return { checkout: await findWithinRoots(parsed, reach.roots, machine.indexesDir) };
}

/** A host or a folder that is not there now may be there later, and shows as a failed run until then. */
export async function checkLocation(request: Request, machine: Machine): Promise<{ url: string }> {
  await findOrigin(request, machine).catch((error) => {
    if (!(error instanceof TandemError && error.code === "not-found")) throw error;
  });
  return { url: readUrl(request.url).href };
}
