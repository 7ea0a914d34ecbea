import { afterAll, beforeAll } from "vitest";
import { type Server, startServer } from "./server.ts";

/** One server for all the tests of a file. */
export function useServer(flags: string[] = []): () => Server {
  let server: Server;
  beforeAll(async () => {
    server = await startServer(flags);
  });
  afterAll(() => server?.stop());
  return () => server;
}
