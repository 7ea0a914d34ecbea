import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { type ConnectionOptions, credsAuthenticator, errors } from "@nats-io/transport-node";
import { inboxPrefixOf, type RoleName } from "#proto/bus/subjects";
import { hostOf } from "./greeting.ts";
import { timing } from "./timing.ts";

export type Credentials = { user: string; password: string } | { token: string } | { credsFile: string };

/** Files are read at each connection, so renewed ones need no restart. */
export type TlsFiles = {
  caFile?: string | undefined;
  certFile?: string | undefined;
  keyFile?: string | undefined;
};

export type Dialling = {
  /** nats:// or tls:// URLs, with no credentials in them. */
  servers: string[];
  role: RoleName;
  credentials?: Credentials | undefined;
  /** Refuses a server that offers no TLS, as a tls:// URL does. */
  tls?: TlsFiles | undefined;
};

function authenticationOf(credentials: Credentials | undefined): ConnectionOptions {
  if (!credentials) return {};
  if ("user" in credentials) return { user: credentials.user, pass: credentials.password };
  if ("token" in credentials) return { token: credentials.token };
  return { authenticator: credsAuthenticator(() => readFileSync(credentials.credsFile)) };
}

/** The client gives Node no name for a server that is dialled by its address, and Node then expects `localhost`. */
function identityCheckOf(servers: string[]): typeof checkServerIdentity {
  const hosts = servers.map(hostOf);
  const unnamed = hosts.filter((host) => isIP(host) || host === "localhost");
  return (name: string, certificate: PeerCertificate) => {
    const names = name === "localhost" && unnamed.length > 0 ? unnamed : [name];
    const problems = names.map((each) => checkServerIdentity(each, certificate));
    return problems.every(Boolean) ? problems[0] : undefined;
  };
}

export function connectionOptions(
  { servers, role, credentials, tls }: Dialling,
  name: string,
): ConnectionOptions {
  const wantsTls = tls !== undefined || servers.some((server) => server.startsWith("tls:"));
  const tlsOptions = { ...tls, checkServerIdentity: identityCheckOf(servers) };
  return {
    servers,
    name,
    inboxPrefix: inboxPrefixOf(role),
    ...authenticationOf(credentials),
    ...(wantsTls && { tls: tlsOptions }),
    timeout: timing.dialMs,
    maxReconnectAttempts: -1,
    ignoreAuthErrorAbort: true,
    reconnectDelayHandler: () => timing.redialMs * (1 + Math.random() / 2),
    pingInterval: timing.pingMs,
    maxPingOut: 3,
    noAsyncTraces: true,
  };
}

type SocketError = { message?: string; code?: string; reason?: string };

/** Completes "Cannot connect to NATS: …". */
export function describeRefusal(error: unknown): string {
  if (error instanceof errors.AuthorizationError || error instanceof errors.UserAuthenticationExpiredError)
    return "it refused the credentials";
  if (error instanceof errors.TimeoutError) return "it did not answer in time";
  const {
    message = "",
    code = "",
    reason,
  } = ((error as Error | undefined)?.cause ?? error ?? {}) as SocketError;
  if (code === "ECONNREFUSED") return "connection refused";
  if (/CERT|SIGNATURE|ISSUER/.test(code) && !/ALERT/.test(code))
    return `its certificate is not trusted (${message})`;
  if (/ALERT/.test(code)) return `it refused the client certificate (${reason ?? code})`;
  if (/^ERR_O?SSL/.test(code)) return `the TLS files cannot be used (${reason ?? code})`;
  if (/does not support 'tls'/.test(message)) return "it does not offer TLS";
  return message || "it closed the connection";
}
