import { afterAll, beforeAll } from "vitest";
import { type Server, startServer } from "./server.ts";

/** One server for all the tests of a file. `start` may be `startCascade`. */
export function useServer(flags: string[] = [], start = startServer): () => Server {
  let server: Server;
  beforeAll(async () => {
    server = await start(flags);
  });
  afterAll(() => server?.stop());
  return () => server;
}
