import { setTimeout as sleep } from "node:timers/promises";
import type { Tier } from "#proto/completion";
import { ErrorReply, TandemError } from "#proto/errors";
import { Status } from "#proto/router";

type Ask = { url: string; key: string | undefined; isNewKey: boolean; signal?: AbortSignal | undefined };

const pollMs = 200;
/** A new key reaches every router in a fraction of this. */
const newKeyMs = 10_000;
const silenceMs = 30_000;

async function readStatus({ url, key, signal }: Ask): Promise<Status> {
  const response = await fetch(`${url}/tandem/v1/status`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.any([AbortSignal.timeout(silenceMs), ...(signal ? [signal] : [])]),
    redirect: "manual",
  }).catch((cause: Error) => {
    const { code, message } = (cause.cause ?? cause) as NodeJS.ErrnoException;
    const why = code === "ECONNREFUSED" ? "nothing is listening there" : message;
    throw new TandemError("peer-unavailable", `Cannot reach ${url}: ${why}.`, { cause });
  });
  const body: unknown = await response.json().catch(() => undefined);
  const status = Status.safeParse(body).data;
  if (status) return status;
  const refusal = ErrorReply.safeParse(body).data?.error;
  if (refusal?.code === "unauthorized" && !key)
    throw new TandemError("unauthorized", `${url} needs a key. Set TANDEM_ADMIN_KEY, or give --key.`);
  if (refusal) throw new TandemError(refusal.code, `${url} refused: ${refusal.message}`);
  throw new TandemError("peer-unavailable", `${url} answered ${response.status}, and not as Tandem does.`);
}

/** Waits while a tier that will be called is loading. With no `tier`, that is both. */
export async function awaitTiers(ask: Ask, tier: Tier | undefined): Promise<Status["tiers"]> {
  for (const startMs = performance.now(); ; await sleep(pollMs, undefined, { signal: ask.signal })) {
    const status = await readStatus(ask).catch((error: TandemError) => {
      const unknownYet = ask.isNewKey && error.code === "unauthorized";
      if (!unknownYet || performance.now() - startMs > newKeyMs) throw error;
    });
    if (!status) continue;
    const { tiers } = status;
    if ((tier ? [tiers[tier]] : Object.values(tiers)).some(({ state }) => state === "loading")) continue;
    const { state, problem = "" } = tiers[tier ?? "small"];
    if (state === "ready") return tiers;
    throw new TandemError("not-ready", `The ${tier ?? "small"} tier is ${state}. ${problem}`.trim());
  }
}
