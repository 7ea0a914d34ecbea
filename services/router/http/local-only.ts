import { TandemError } from "#proto/errors";
import { isLoopback } from "./address.ts";
import type { App } from "./app.ts";

const authorityPattern = /^(\[[^\]]+\]|[^:]+)(?::(\d{1,5}))?$/;

/** The port of a `host[:port]` that names this machine. A tunnel may make it differ from the one listened on. */
function loopbackPort(authority: string): string | undefined {
  const [, host = "", port = "80"] = authorityPattern.exec(authority) ?? [];
  return isLoopback(host) ? port : undefined;
}

function findForeignHeader(host = "", origin?: string): TandemError | undefined {
  const port = loopbackPort(host);
  if (port === undefined) {
    const message = `The Host header "${host}" is refused: without keys, call this server as 127.0.0.1 or localhost. TANDEM_ADMIN_KEY turns keys on.`;
    return new TandemError("forbidden-host", message);
  }
  if (origin === undefined) return undefined;
  if (origin.startsWith("http://") && loopbackPort(origin.slice("http://".length)) === port) return undefined;
  const message = `The Origin header "${origin}" is refused: without keys, web pages may not call this server.`;
  return new TandemError("forbidden-origin", message);
}

/**
 * A browser lets any page send requests to a loopback port. `Origin` gives such a page away, and `Host` does
 * when it has pointed its own name at this machine to pass as the same origin. This is for a server with
 * keys off: a page has no key.
 */
export function refuseForeignCallers(app: App): void {
  app.addHook("onRequest", (request, _reply, done) => {
    const refusal = findForeignHeader(request.headers.host, request.headers.origin);
    done(refusal && !request.routeOptions.config.health ? refusal : undefined);
  });
}
