import { randomUUID } from "node:crypto";
import { IssuedKey } from "#proto/admin/keys";
import { CompletionReply, type CompletionRequest } from "#proto/completion";
import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";
import type { ModelFacts } from "#proto/pool";
import { Status } from "#proto/router";
import { Client } from "../servers/client.ts";
import { type Launch, Program } from "../servers/program.ts";

export type Connection = {
  complete(request: CompletionRequest): Promise<CompletionReply & { wallMs: number }>;
  close(): void;
};

export type KeyedServer = {
  models: ModelFacts[];
  /** Makes a tenant with no limits, and returns a key for each of its developers. */
  addTenant(id: string, developers: number): Promise<string[]>;
  connect(key: string): Connection;
};

const tenantsPath = "/tandem/v1/admin/tenants";

/** Runs Tandem with keys on, once every tier that it has is ready. */
export async function withKeyedServer<T>(
  launch: (adminKey: string) => Launch,
  use: (server: KeyedServer) => Promise<T>,
): Promise<T> {
  const adminKey = randomUUID();
  const program = new Program("Tandem", launch(adminKey));
  try {
    const url = await program.waitFor((output) => /listening on (http\S+)\s/.exec(output)?.[1]);
    const admin = new Client(url, adminKey);
    try {
      const models = await program.waitFor(() => readyModels(admin));
      return await use({
        models,
        addTenant: (id, developers) => addTenant(admin, id, developers),
        connect: (key) => connect(new Client(url, key)),
      });
    } finally {
      admin.close();
    }
  } finally {
    await program.stop();
  }
}

async function readyModels(admin: Client): Promise<ModelFacts[] | undefined> {
  const { small, large } = Status.parse((await admin.send("/tandem/v1/status")).body).tiers;
  if (large.state === "down") throw new TandemError("not-ready", `The large tier is down. ${large.problem}`);
  return large.state === "loading" ? undefined : [small.model ?? [], large.model ?? []].flat();
}

async function addTenant(admin: Client, id: string, developers: number): Promise<string[]> {
  await admin.send(tenantsPath, { id });
  const keys: string[] = [];
  while (keys.length < developers) {
    const { body } = await admin.send(`${tenantsPath}/${id}/keys`, { user: `developer-${keys.length}` });
    keys.push(IssuedKey.parse(body).key);
  }
  return keys;
}

function connect(client: Client): Connection {
  return {
    async complete(request) {
      // The longest deadline, because an answer cut short would pass for a fast one.
      const patient = { ...request, deadlineMs: limits.maxDeadlineMs };
      const { body, wallMs } = await client.send("/tandem/v1/complete", patient);
      return { ...CompletionReply.parse(body), wallMs };
    },
    close: () => client.close(),
  };
}
