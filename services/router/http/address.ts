import { isIPv4, isIPv6 } from "node:net";
import { TandemError } from "#proto/errors";

/** Other names are not looked up: whoever owns a name can point it at this machine. */
export function isLoopback(host: string): boolean {
  const name = host.toLowerCase();
  return (
    name === "localhost" || name === "::1" || name === "[::1]" || (name.startsWith("127.") && isIPv4(name))
  );
}

/** For a server with keys off. */
export function requireLoopback(host: string): void {
  if (isLoopback(host)) return;
  throw new TandemError(
    "invalid-setting",
    `Refusing to listen on ${host}: without keys, anyone who can reach the port could read code through it. ` +
      "Set TANDEM_ADMIN_KEY to turn keys on, or use a loopback host (127.0.0.1, ::1 or localhost).",
  );
}

export function httpUrl(host: string, port: number): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export function describeListenFailure(cause: unknown, host: string, port: number): TandemError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const explanations: Record<string, string> = {
    EADDRINUSE: `Port ${port} on ${host} is already in use. Stop the program that has it, or choose another with --port.`,
    EACCES: `This user may not listen on port ${port}. Choose one above 1023 with --port.`,
    EADDRNOTAVAIL: `This machine has no address ${host}. Choose another with --host.`,
  };
  const explanation = explanations[code ?? ""] ?? `Cannot listen on ${httpUrl(host, port)}: ${message}`;
  return new TandemError("port-unavailable", explanation, { cause });
}
