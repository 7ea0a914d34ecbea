import { setTimeout as sleep } from "node:timers/promises";
import type { IssuedKey } from "#proto/admin/keys";
import type { CompletionReply, CompletionRequest } from "#proto/completion";

export const adminKey = "an-admin-key-for-the-tests";

/** One key's calls to a server. `json` throws unless the answer is a success. */
export function clientOf(url: string, key: string) {
  const send = (method: string, path: string, body?: unknown): Promise<Response> =>
    fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(body ? { "content-type": "application/json" } : {}) },
      body: body ? JSON.stringify(body) : undefined,
    });
  async function json(method: string, path: string, body?: unknown) {
    const response = await send(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return JSON.parse(await response.text());
  }
  const complete = (request: CompletionRequest): Promise<CompletionReply> =>
    json("POST", "/tandem/v1/complete", { deadlineMs: 60_000, ...request });
  return { key, send, json, complete };
}

export type Client = ReturnType<typeof clientOf>;

export function operatorOf(url: string, key = adminKey) {
  const client = clientOf(url, key);
  const tenants = (method: string, path: string, body?: unknown) =>
    client.json(method, `/tandem/v1/admin/tenants${path}`, body);
  return {
    ...client,
    tenants,
    async issue(tenant: string, key: { user: string; repositories?: string[]; admin?: boolean }) {
      const issued: IssuedKey = await tenants("POST", `/${tenant}/keys`, key);
      return { ...clientOf(url, issued.key), id: issued.id };
    },
    async index(tenant: string, name: string, source: { url: string }): Promise<void> {
      const path = `/${tenant}/repositories/${name}`;
      for (
        let now = await tenants("PUT", path, source);
        now.state !== "ready";
        now = await tenants("GET", path)
      ) {
        if (now.state === "failed") throw new Error(`${name} failed: ${now.problem}`);
        await sleep(100);
      }
    },
  };
}
