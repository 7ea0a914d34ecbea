import type { Configuration } from "openid-client";
import { z } from "zod";
import { TandemError } from "#proto/errors";
import { type Person, readPerson } from "./person.ts";

export type OidcOptions = {
  issuer: string;
  clientId: string;
  clientSecret?: string | undefined;
  scope: string;
  groupsClaim: string;
  /** Identities that are operators. */
  operators: string[];
};

/** Kept by the browser between leaving for the provider and coming back, so any replica can finish it. */
export const Attempt = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type Attempt = z.infer<typeof Attempt>;

export type Provider = {
  begin(redirectUri: string): Promise<{ url: string; attempt: Attempt }>;
  /** `callback` is the redirect URI with the query that the provider added. */
  finish(callback: URL, attempt: Attempt): Promise<Person>;
};

const timeoutSeconds = 10;

function describe(error: unknown): string {
  const { message, cause, error: code, error_description: detail } = error as Error & Record<string, unknown>;
  if (typeof code === "string") return typeof detail === "string" ? `${code} (${detail})` : code;
  return cause instanceof Error ? `${message} (${cause.message})` : message;
}

function checkIssuer(issuer: string): URL {
  const url = new URL(issuer);
  if (url.protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) return url;
  throw new TandemError("invalid-setting", `oidcIssuer must be an https:// URL, not ${issuer}.`);
}

/** The authorization code flow with PKCE. A provider that is down stops only the sign-ins meanwhile. */
export function createProvider({
  clientId,
  clientSecret,
  scope,
  groupsClaim,
  ...options
}: OidcOptions): Provider {
  const issuer = checkIssuer(options.issuer);
  let discovered: Promise<Configuration> | undefined;

  async function discover(): Promise<Configuration> {
    const client = await import("openid-client");
    const execute = [client.enableNonRepudiationChecks];
    if (issuer.protocol === "http:") execute.push(client.allowInsecureRequests);
    const authenticate: ReturnType<typeof client.None> = (server, ...request) => {
      // Basic is the default of the specification, and of providers that list both.
      const basic = server.token_endpoint_auth_methods_supported?.includes("client_secret_basic") ?? true;
      const method = basic ? client.ClientSecretBasic : client.ClientSecretPost;
      return (clientSecret ? method(clientSecret) : client.None())(server, ...request);
    };
    try {
      return await client.discovery(issuer, clientId, undefined, authenticate, {
        execute,
        timeout: timeoutSeconds,
      });
    } catch (cause) {
      discovered = undefined;
      const message = `The OIDC provider ${options.issuer} cannot be used: ${describe(cause)}.`;
      throw new TandemError("provider-unavailable", message, { cause });
    }
  }

  function connect(): Promise<[typeof import("openid-client"), Configuration]> {
    discovered ??= discover();
    return Promise.all([import("openid-client"), discovered]);
  }

  return {
    async begin(redirectUri) {
      const [client, config] = await connect();
      const [state, nonce] = [client.randomState(), client.randomNonce()];
      const verifier = client.randomPKCECodeVerifier();
      const url = client.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope,
        state,
        nonce,
        code_challenge: await client.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
      });
      return { url: url.href, attempt: { state, nonce, verifier } };
    },

    async finish(callback, { state, nonce, verifier }) {
      const [client, config] = await connect();
      try {
        const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
        const tokens = await client.authorizationCodeGrant(config, callback, checks);
        const claims = tokens.claims();
        if (!claims) throw new Error("it sent no ID token");
        const complete = claims.email_verified !== undefined && claims[groupsClaim] !== undefined;
        if (complete || !config.serverMetadata().userinfo_endpoint) return readPerson(claims, groupsClaim);
        const info = await client.fetchUserInfo(config, tokens.access_token, claims.sub);
        // An address and the word that it is verified must come from the same place.
        const { email, email_verified } = info.email_verified === undefined ? claims : info;
        return readPerson({ ...info, ...claims, email, email_verified }, groupsClaim);
      } catch (cause) {
        throw new TandemError("unauthorized", `The OIDC sign-in failed: ${describe(cause)}.`, { cause });
      }
    },
  };
}
