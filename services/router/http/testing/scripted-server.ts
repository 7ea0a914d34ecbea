import { request as httpRequest, type IncomingHttpHeaders } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { CompletionReply } from "#proto/completion";
import type { Router } from "#proto/router";
import { type HttpOptions, startHttpServer } from "../server.ts";

export const suggestion: CompletionReply = {
  id: "c1",
  text: "a + b;",
  source: "small",
  reason: "confident",
  confidence: 0.5,
  calls: [],
};

export type Sending = { method?: string; headers?: Record<string, string>; body?: string | Buffer };
export type Answer = { status: number | undefined; headers: IncomingHttpHeaders; body: unknown };

/** The real HTTP server in front of a router that records what it is asked. It closes with the test. */
export async function startScriptedServer(script: Partial<Router> = {}, options: Partial<HttpOptions> = {}) {
  const asked: Parameters<Router["complete"]>[0][] = [];
  const reported: Parameters<Router["feedback"]>[0][] = [];
  const logged: string[] = [];
  const router: Router = {
    complete: async (request) => {
      asked.push(request);
      return suggestion;
    },
    feedback: async (feedback) => {
      reported.push(feedback);
      return feedback.id === suggestion.id;
    },
    status: async () => ({ tiers: { small: { state: "ready" }, large: { state: "off" } } }),
    ...script,
  };
  const log = (message: string): void => void logged.push(message);
  const { url, close } = await startHttpServer({
    router,
    host: "127.0.0.1",
    port: 0,
    version: "1.2.3",
    log,
    ...options,
  });
  onTestFinished(close);

  // Not `fetch`, which does not let a caller set `Host`.
  const send = (
    path: string,
    { body, method = body === undefined ? "GET" : "POST", headers }: Sending = {},
  ) =>
    new Promise<Answer>((resolve, reject) => {
      const type = body === undefined ? {} : { "content-type": "application/json" };
      httpRequest(url + path, { method, headers: { ...type, ...headers } }, (response) => {
        json(response).then(
          (body) => resolve({ status: response.statusCode, headers: response.headers, body }),
          reject,
        );
      })
        .on("error", reject)
        .end(body);
    });
  const post = (path: string, body: unknown) => send(path, { body: JSON.stringify(body) });
  return { url, port: Number(new URL(url).port), asked, reported, logged, send, post, close };
}
