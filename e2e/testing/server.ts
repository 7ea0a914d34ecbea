import { setTimeout as sleep } from "node:timers/promises";
import type { CompletionReply, CompletionRequest } from "#proto/completion";
import type { Status } from "#proto/router";
import { type Launch, launch, type Outcome, type Running } from "./command.ts";

export type Server = Running & {
  url: string;
  post(route: string, body: unknown, signal?: AbortSignal): Promise<Response>;
  /** With the longest deadline unless one is given, so that a slow machine changes no result. */
  complete(request: CompletionRequest): Promise<CompletionReply>;
  status(): Promise<Status>;
  stop(signal?: NodeJS.Signals): Promise<Outcome>;
};

/** Waits for a launched command to say that it is listening. */
export async function awaitServer(running: Running): Promise<Server> {
  const { child, output, ended } = running;
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const match = /^listening on (\S+)\n/m.exec(output.stdout);
      if (match?.[1]) resolve(match[1]);
    });
    ended.then(({ stderr }) => reject(new Error(`The server ended before it listened:\n${stderr}`)), reject);
  });
  const post: Server["post"] = (route, body, signal) =>
    fetch(url + route, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
  return {
    ...running,
    url,
    post,
    async complete(request) {
      const response = await post("/tandem/v1/complete", { deadlineMs: 60_000, ...request });
      if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
      return (await response.json()) as CompletionReply;
    },
    status: async () => (await fetch(`${url}/tandem/v1/status`)).json() as Promise<Status>,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

/** The built server on a free port, with `tiny`'s small model alone unless the flags say otherwise. */
export function startServer(flags: string[] = [], options?: Launch): Promise<Server> {
  return awaitServer(
    launch(["serve", "--preset", "tiny", "--large", "none", "--port", "0", ...flags], options),
  );
}

/** The built server with both of `tiny`'s tiers, once the large one is ready too. */
export async function startCascade(flags: string[] = [], options?: Launch): Promise<Server> {
  const server = await awaitServer(launch(["serve", "--preset", "tiny", "--port", "0", ...flags], options));
  for (;;) {
    const { state, problem } = (await server.status()).tiers.large;
    if (state === "ready") return server;
    if (state !== "loading") {
      await server.stop();
      throw new Error(`The large tier is ${state}: ${problem}`);
    }
    await sleep(100);
  }
}
