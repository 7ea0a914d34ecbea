import { localCaller } from "#proto/caller";
import { CompletionReply, CompletionRequest } from "#proto/completion";
import { type Router, Status } from "#proto/router";
import type { App } from "../http/app.ts";
import { abortOnDisconnect } from "../http/disconnect.ts";
import { faultReplies } from "../http/faults.ts";

/** Tandem's own API, which is the router's contract as it stands. */
export function addTandemDialect(app: App, router: Router): void {
  const tags = ["tandem"];
  app.post(
    "/tandem/v1/complete",
    {
      schema: {
        tags,
        summary: "Suggest the text at a cursor",
        body: CompletionRequest,
        response: { 200: CompletionReply, ...faultReplies },
      },
    },
    (request, reply) => router.complete({ ...request.body, caller: localCaller }, abortOnDisconnect(reply)),
  );
  app.get(
    "/tandem/v1/status",
    {
      schema: {
        tags,
        summary: "The state and model of each tier",
        response: { 200: Status, ...faultReplies },
      },
    },
    () => router.status(),
  );
}
