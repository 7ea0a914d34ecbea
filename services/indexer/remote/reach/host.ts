import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { TandemError } from "#proto/errors";
import { mayReach } from "./addresses.ts";
import { refusal } from "./location.ts";

export type Resolver = (host: string) => Promise<string[]>;

const lookupTimeoutMs = 10_000;

export const systemResolver: Resolver = async (host) =>
  (await lookup(host, { all: true })).map(({ address }) => address);

function ownAddresses(): string[] {
  try {
    return Object.values(networkInterfaces()).flatMap((each = []) => each.map(({ address }) => address));
  } catch {
    // Some sandboxes forbid the question.
    return [];
  }
}

async function findAddresses(host: string, resolve: Resolver): Promise<string[]> {
  if (isIP(host)) return [host];
  // curl takes these for loopback, whatever DNS says.
  if (/(?:^|\.)localhost$/.test(host)) return ["127.0.0.1", "::1"];
  return Promise.race([resolve(host).catch(() => []), sleep(lookupTimeoutMs, [], { ref: false })]);
}

/** The only addresses that a fetch may then use, so that a second answer from DNS cannot send it elsewhere. */
export async function pinHost(url: URL, allowed: string[], resolve: Resolver): Promise<string[]> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = await findAddresses(host, resolve);
  if (addresses.length === 0) throw new TandemError("not-found", `The host ${host} cannot be found.`);
  if (mayReach(host, addresses, allowed, ownAddresses())) return addresses;
  throw refusal(
    `The host ${host} has an internal address. The server's operator can allow it in TANDEM_REPOSITORY_HOSTS.`,
  );
}
