import http from "node:http";
import https from "node:https";
import { urlToHttpOptions } from "node:url";
import type { CompletionReply } from "#proto/completion";
import type { Developer, Shape } from "./team.ts";

export type Reply = Pick<CompletionReply, "source" | "reason" | "calls">;

/** `status` is 0 when no answer came. */
export type Outcome = { reply: Reply } | { status: number; problem: string };

export type Sender = {
  /** Never rejects. */
  send(developer: Developer, shape: Shape): Promise<Outcome>;
  close(): void;
};

/** Beyond a request's deadline. */
const patienceMs = 10_000;

function readOutcome(status: number, text: string): Outcome {
  try {
    const { source, reason, calls, error } = JSON.parse(text);
    if (status === 200 && Array.isArray(calls)) return { reply: { source, reason, calls } };
    return { status, problem: `${status}: ${error.message}` };
  } catch {
    return { status, problem: `${status}, with a body that is not Tandem's.` };
  }
}

/** Opens as many connections as there are requests under way. Each developer keeps to one of `urls`. */
export function createSender(urls: readonly string[]): Sender {
  const routers = urls.map((url) => {
    const address = urlToHttpOptions(new URL(`${url}/tandem/v1/complete`));
    const { Agent, request } = address.protocol === "https:" ? https : http;
    const agent = new Agent({ keepAlive: true, maxFreeSockets: 4096 });
    return { request, options: { ...address, method: "POST", agent } };
  });
  return {
    send: (developer, shape) =>
      new Promise((resolve) => {
        const { request, options } = routers[developer.number % routers.length] as (typeof routers)[number];
        const body = developer.type(shape);
        const headers = {
          "content-type": "application/json",
          "content-length": body.length,
          ...(developer.key && { authorization: `Bearer ${developer.key}` }),
        };
        const end = (outcome: Outcome): void => {
          clearTimeout(timer);
          resolve(outcome);
        };
        const fail = ({ message, code }: NodeJS.ErrnoException): void =>
          end({ status: 0, problem: message || `${code}` });
        const outgoing = request({ ...options, headers }, (incoming) => {
          let text = "";
          incoming.setEncoding("utf8").on("data", (chunk: string) => {
            text += chunk;
          });
          incoming.on("error", fail).on("end", () => end(readOutcome(incoming.statusCode ?? 0, text)));
        });
        const timer = setTimeout(
          () => outgoing.destroy(new Error(`No answer came ${patienceMs / 1000} s after the deadline.`)),
          (shape.deadlineMs ?? 0) + patienceMs,
        );
        outgoing.on("error", fail).end(body);
      }),
    close() {
      for (const { options } of routers) options.agent.destroy();
    },
  };
}
