import ipaddr from "ipaddr.js";
import { TandemError } from "#proto/errors";
import type { Reach } from "#proto/indexing";

export type RepositoryRules = { roots: string[]; hosts: string[]; refreshMinutes: number };

const hostName = /^(?:\*\.)?(?:[\w-]+\.)*[a-z_][\w-]*\.?$/i;

/** An entry that could never match is refused, since it would look like leave that was given. */
export function reachOf({ roots, hosts }: Reach): Reach {
  for (const host of hosts) {
    if (hostName.test(host) || ipaddr.isValid(host) || ipaddr.isValidCIDR(host)) continue;
    throw new TandemError(
      "invalid-setting",
      `repositoryHosts: "${host}" is not a name, an address or a network such as 10.0.0.0/8. Give no scheme or port.`,
    );
  }
  return { roots, hosts };
}
