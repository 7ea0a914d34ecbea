import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

export async function occupyPort(): Promise<{ port: number; release(): Promise<unknown> }> {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: (server.address() as AddressInfo).port, release: () => once(server.close(), "close") };
}

/** A loopback port that nothing listens on. */
export async function closedPort(): Promise<number> {
  const { port, release } = await occupyPort();
  await release();
  return port;
}
