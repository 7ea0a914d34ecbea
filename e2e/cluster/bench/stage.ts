import { randomUUID } from "node:crypto";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Status } from "#proto/router";
import { type AdminCall, withAdminClient } from "#services/cli/admin/client";
import { loadSettings } from "#services/cli/settings/load";
import { say } from "#services/cli/terminal/output";
import { awaitTiers } from "#services/planner/load/readiness";
import { issueKeys } from "#services/planner/load/tenant";
import { checkout } from "../../../scripts/checkout.js";
import { startLocalCluster, untilReady } from "../../../scripts/cluster/local.js";
import type { Member } from "../../../scripts/cluster/member.js";
import { testWorker } from "../testing/test-worker.ts";
import type { Options } from "./part.ts";

export const tandem = join(checkout, "dist/services/cli/main.js");
/** Most of the typed files come from here, so that retrieval has something to find. */
export const repository = dirname(createRequire(tandem).resolve("fastify"));

export type Layout = {
  routers: number;
  /** Each one's flags. It is a test worker unless they name a preset. */
  workers: string[][];
  developers: number;
};

export type Stage = {
  cluster: Awaited<ReturnType<typeof startLocalCluster>>;
  folder: string;
  env: NodeJS.ProcessEnv & { TANDEM_ADMIN_KEY: string };
  routerUrls: string[];
  workers: Member[];
  keys: string[];
  admin: AdminCall;
};

export const adminOf =
  (url: string, adminKey: string): AdminCall =>
  (method, path, body) =>
    withAdminClient({ url, adminKey, config: devNull }, (call) => call(method, path, body));

async function untilReadyOrExplained(member: Member, signal: AbortSignal): Promise<void> {
  for (;;) {
    const patience = AbortSignal.timeout(15_000);
    try {
      return await untilReady(member, AbortSignal.any([signal, patience]));
    } catch (error) {
      if (!patience.aborted) throw error;
      say(`Waiting for ${member.name}: ${await (await fetch(`${member.url}/readyz`, { signal })).text()}`);
    }
  }
}

/** Resolves once the key works there, the small tier is ready and the repository can be searched. */
export async function untilServing(url: string, key: string | undefined, signal: AbortSignal): Promise<void> {
  await awaitTiers({ url, key, isNewKey: true, signal }, undefined);
  const patience = AbortSignal.any([signal, AbortSignal.timeout(180_000)]);
  for (; ; await sleep(200, undefined, { signal: patience })) {
    const response = await fetch(`${url}/tandem/v1/status`, { headers: { authorization: `Bearer ${key}` } });
    const [indexed] = ((await response.json()) as Status).repositories ?? [];
    if (indexed?.state === "ready") return;
    if (indexed?.state === "failed") throw new Error(`${repository} was not indexed: ${indexed.problem}`);
  }
}

/** Real NATS and PostgreSQL, with no role yet. */
export async function withCluster<T>(
  { profile, verbose }: Options,
  use: (base: Pick<Stage, "cluster" | "folder" | "env">) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "tandem-cluster-"));
  // PostgreSQL may run as another user.
  chmodSync(folder, 0o711);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^TANDEM_(?!HUB_)/.test(name))),
    XDG_CONFIG_HOME: folder,
    TANDEM_MODELS_DIR: loadSettings({}).modelsDir,
    TANDEM_ADMIN_KEY: randomUUID(),
  };
  const onLine = (name: string, line: string): void => void (verbose && say(`${name.padEnd(12)}| ${line}`));
  const cluster = await startLocalCluster({ folder, env, onLine });
  try {
    return await use({ cluster, folder, env });
  } finally {
    // A profile is written only by an orderly exit.
    await cluster.close(profile ? "SIGTERM" : "SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Every role, with keys, usage and retrieval on. */
export function withStage<T>(
  options: Options,
  layout: Layout,
  use: (stage: Stage) => Promise<T>,
): Promise<T> {
  const { signal, profile } = options;
  return withCluster(options, async ({ cluster, folder, env }) => {
    const add = (
      role: Parameters<typeof cluster.add>[0],
      flags: string[] = [],
      program = [tandem, "run", role],
    ) => {
      const name = `${role}-${cluster.members().length}.cpuprofile`;
      const profiling = profile ? ["--cpu-prof", `--cpu-prof-dir=${profile}`, `--cpu-prof-name=${name}`] : [];
      return cluster.add(role, flags, { program: [...profiling, ...program] });
    };
    const control = await add("control");
    await add("assembler");
    await add("indexer", ["--repo", repository]);
    const workers: Member[] = [];
    for (const flags of layout.workers)
      workers.push(await add("pool", flags, flags.includes("--preset") ? undefined : await testWorker()));
    const routerUrls: string[] = [];
    while (routerUrls.length < layout.routers) routerUrls.push((await add("router")).url);
    await Promise.all(cluster.members().map((member) => untilReadyOrExplained(member, signal)));

    const admin = adminOf(control.url, env.TANDEM_ADMIN_KEY);
    const keys = await issueKeys(admin, "default", layout.developers);
    for (const url of routerUrls) await untilServing(url, keys.at(-1), signal);
    return use({ cluster, folder, env, routerUrls, workers, keys, admin });
  });
}
