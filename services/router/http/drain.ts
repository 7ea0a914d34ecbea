import type { Server, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const sweepMs = 20;

/**
 * Goes on serving for `delayMs`, while balancers notice and each answer asks its client to connect anew. Then it
 * stops listening, and resolves once the requests under way have been answered.
 */
export async function drainServer(server: Server, delayMs: number): Promise<void> {
  server.prependListener("request", (_request, response: ServerResponse) => {
    response.shouldKeepAlive = false;
  });
  await sleep(delayMs);
  const sweep = setInterval(() => server.closeIdleConnections(), sweepMs);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
}
