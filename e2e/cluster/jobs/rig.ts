import { jetstreamManager } from "@nats-io/jetstream";
import { Objm } from "@nats-io/obj";
import { afterAll, onTestFinished, type TestContext, vi } from "vitest";
import { chooseBackend } from "#infra/jobs/backend";
import { startIndexWorker } from "#infra/jobs/worker";
import { serve } from "#infra/nats/serve";
import { snapshotsContract } from "#proto/bus/indexing";
import { openQueuedIndexing } from "#services/cli/roles/queued-indexing";
import { openShared, reachAssemblers } from "#services/cli/roles/shared-indexes";
import type { Settings } from "#services/cli/settings/table";
import { openSharedIndexes } from "#services/indexer/cluster/serving/indexes";
import { type ClusterIndexerOptions, startClusterIndexer } from "#services/indexer/cluster/working/indexer";
import { startGitServer } from "../../../services/indexer/testing/git-server.ts";
import { pathsWith, tree } from "../../../services/indexer/testing/trees.ts";
import { startNats } from "../../testing/nats.ts";
import { type Postgres, startPostgres } from "../../testing/postgres.ts";
import { startRedis } from "../../testing/redis.ts";

let postgres: Promise<Postgres> | undefined;
afterAll(async () => (await postgres?.catch(() => undefined))?.close());

export const eventually = <Value>(check: () => Value | Promise<Value>): Promise<Value> =>
  vi.waitFor(check, { timeout: 60_000, interval: 25 });

/** Runs once, at the latest when the test ends. */
function closing(close: () => Promise<unknown>): () => Promise<void> {
  let closed: Promise<unknown> | undefined;
  async function once(): Promise<void> {
    closed ??= close();
    await closed;
  }
  onTestFinished(once);
  return once;
}

/** The three roles' parts in this process, each with its own connection and folder, on real servers. */
export async function startRig(context: TestContext, queue: "PostgreSQL" | "Redis" = "PostgreSQL") {
  postgres ??= startPostgres(context);
  const databaseUrl = await (await postgres).createDatabase();
  const nats = await startNats(context);
  const redis = queue === "Redis" ? await startRedis(context) : undefined;
  closing(() => Promise.all([nats.close(), redis?.stop()]));
  const address = { databaseUrl, redisUrl: redis?.url };
  const inspector = await nats.connect("indexer");
  const said: string[] = [];
  const say = (line: string): void => void said.push(line);

  async function control(exclude: string[] = []) {
    const settings = { ...address, exclude, dataDir: tree() } as Settings;
    const indexing = openQueuedIndexing(settings, await nats.connect("control"));
    return { ...indexing, close: closing(indexing.close) };
  }

  async function indexer(own: Partial<ClusterIndexerOptions> = {}) {
    const bus = await nats.connect("indexer");
    const shared = openShared(bus, {});
    const options = {
      dataDir: tree(),
      directories: [],
      exclude: [],
      reach: { roots: [], hosts: [] },
      ...own,
    };
    const sources = { resolve: async () => [] };
    const started = startClusterIndexer({
      ...shared,
      say,
      sources,
      tellAssemblers: reachAssemblers(bus),
      ...options,
    });
    const worker = startIndexWorker(chooseBackend(address), started.work, started.lanes);
    const close = closing(() => worker.close().then(started.close).then(shared.register.close));
    return { ...started, ...shared, dataDir: options.dataDir, problem: worker.problem, close };
  }

  async function assembler(own: Partial<Parameters<typeof openSharedIndexes>[0]> = {}) {
    const bus = nats.open("assembler");
    const shared = openShared(bus, { isReadOnly: true });
    const options = { dataDir: tree(), cacheBytes: 2 ** 30, exclude: [], reportDamage() {}, ...own };
    const indexes = openSharedIndexes({ ...shared, say, ...options });
    const serving = serve(bus, snapshotsContract, {
      follow: ({ key }) => indexes.follow(key).then(() => ({})),
    });
    return {
      ...indexes,
      dataDir: options.dataDir,
      found: async (tenant = "one"): Promise<string[]> =>
        (await pathsWith(indexes.of(tenant), "marker")).sort(),
      close: closing(() => serving.drain().then(indexes.close).then(shared.register.close)),
    };
  }

  const store = async () => new Objm(await inspector.connection()).open("tandem-snapshots");
  const streams = async () => (await jetstreamManager(await inspector.connection())).streams;
  return {
    ...{ nats, redis, databaseUrl, said, control, indexer, assembler, store, streams, inspector },
    queueServer: redis ?? (await postgres),
    git: await startGitServer(),
    objects: async (): Promise<string[]> => (await (await store()).list()).map(({ name }) => name).sort(),
  };
}

type GitServer = Awaited<ReturnType<typeof startGitServer>>;

/** Holds the next request, and resolves when it has come with the function that lets it pass. */
export const holdNext = (git: GitServer): Promise<() => void> =>
  new Promise((resolve) => {
    git.intercept = (_request, _response, pass) => {
      git.intercept = undefined;
      resolve(pass);
    };
  });

/** Each question to the remote and each fetch begins with one. */
export const exchanges = (git: GitServer): number =>
  git.requests.filter(({ method }) => method === "GET").length;
