import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const client = { id: "tandem", secret: "a secret: with signs & spaces" };

/** A real provider on loopback. Its login form takes any password for the accounts given. */
export async function startProvider(redirectUri: string, accounts: Record<string, object>) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [{ client_id: client.id, client_secret: client.secret, redirect_uris: [redirectUri] }],
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["for the tests"] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context: unknown, sub: string) => ({
      accountId: sub,
      claims: () => ({ sub, ...accounts[sub] }),
    }),
  });
  const answer = provider.callback();
  const state = { down: false };
  server.on("request", (request, response) =>
    state.down ? response.writeHead(503).end() : answer(request, response),
  );
  return { issuer, state, close: () => server.close().closeAllConnections() };
}

/** As much of a browser as a sign-in needs: cookies, redirects and the provider's two forms. */
export function createVisitor() {
  const jar = new Map<string, string>();
  async function send(url: string, init: RequestInit = {}): Promise<Response> {
    const cookie = [...jar].map(([name, value]) => `${name}=${value}`).join("; ");
    const response = await fetch(url, { ...init, headers: { cookie, ...init.headers }, redirect: "manual" });
    for (const line of response.headers.getSetCookie()) {
      const [, name = "", value = ""] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    return response;
  }
  /** Goes on until the next address holds `stop`, and returns that address. */
  async function walk(start: string, login: string, stop = "/console/"): Promise<string> {
    let url = start;
    while (!new URL(url).pathname.includes(stop)) {
      let response = await send(url);
      if (response.status === 200) {
        const [, prompt = ""] = /name="prompt" value="(\w+)"/.exec(await response.text()) ?? [];
        response = await send(url, {
          method: "POST",
          body: new URLSearchParams({ prompt, login, password: "any" }),
        });
      }
      const location = response.headers.get("location");
      if (!location) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
      url = new URL(location, url).href;
    }
    return url;
  }
  return { jar, send, walk };
}
