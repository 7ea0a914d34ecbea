import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type QueueBaseOptions,
  type RedisQueueBackend,
} from "bullmq";
import { TandemError } from "#proto/errors";
import { readAddress } from "../sql/postgres/address.ts";

export const queueName = "indexing";
/** Its own schema, so that control's migrations, backups and restores never meet these tables. */
const schema = "tandem_jobs";
const [connectMs, commandMs, reconnectMs] = [3_000, 10_000, 500];

export type QueueAddress = { databaseUrl?: string | undefined; redisUrl?: string | undefined };

export type Backend = {
  /** Both are typed as Redis's, of which only what every backend has is used. */
  options: Pick<QueueBaseOptions, "connection"> & { prefix?: string };
  factory: BackendFactory<RedisQueueBackend>;
  /** Names the server and the cause, and no password. */
  explain(error: unknown): TandemError;
};

function explainer(server: string, redact: (text: string) => string): Backend["explain"] {
  return (error) => {
    const { message, code } = error as NodeJS.ErrnoException;
    const reason = redact(message || code || "no reason given").replace(/\.$/, "");
    return new TandemError("store-unavailable", `The job queue in ${server} is unavailable: ${reason}.`);
  };
}

function onPostgres(databaseUrl: string): Backend {
  const { location, redact } = readAddress(databaseUrl);
  // The URL's own options would replace those that select the schema.
  const [start = "", query] = databaseUrl.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  const options = parameters.get("options") ?? undefined;
  parameters.delete("options");
  const connection = {
    connectionString: `${start}?${parameters}`,
    options,
    schema,
    migrate: true,
    max: 3,
    connectionTimeoutMillis: connectMs,
    query_timeout: commandMs,
    keepAlive: true,
  };
  const factory: typeof createPostgresBackend = (...args) => {
    const backend = createPostgresBackend(...args);
    // Unheard, the loss of a connection that is in use would end the process.
    const pool = backend.connection.pool as unknown as NodeJS.EventEmitter;
    pool.on("connect", (client: NodeJS.EventEmitter) => client.on("error", () => {}));
    return backend;
  };
  return {
    options: { connection } as unknown as Backend["options"],
    factory: factory as unknown as Backend["factory"],
    explain: explainer(`PostgreSQL at ${location}`, redact),
  };
}

function onRedis(url: string): Backend {
  const { host, password } = new URL(url);
  const connection = { url, connectTimeout: connectMs, retryStrategy: () => reconnectMs };
  return {
    options: { connection, prefix: "tandem" },
    factory: createRedisBackend,
    explain: explainer(`Redis at ${host}`, (text) => (password ? text.replaceAll(password, "***") : text)),
  };
}

export function chooseBackend({ databaseUrl, redisUrl }: QueueAddress): Backend {
  if (redisUrl) return onRedis(redisUrl);
  if (databaseUrl) return onPostgres(databaseUrl);
  throw new TandemError(
    "invalid-setting",
    "The indexer needs its job queue: give control's --database-url or TANDEM_DATABASE_URL, or TANDEM_REDIS_URL if control has that.",
  );
}

/** A driver may wait for as long as its server is away. */
export function within<Value>(limitMs: number, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("it does not answer")), limitMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
