import { z } from "zod";
import { localCaller } from "#proto/caller";
import type { Router } from "#proto/router";
import type { App } from "../http/app.ts";
import { abortOnDisconnect } from "../http/disconnect.ts";
import { faultReplies } from "../http/faults.ts";
import {
  TabbyEvent,
  TabbyEventQuery,
  TabbyHealth,
  TabbyReply,
  TabbyRequest,
  TabbyServerSetting,
  toCompletionRequest,
  toFeedback,
} from "./tabby-messages.ts";

/** The agent reads this as a release of Tabby: it crashes without one, and turns features off below 0.9. */
const tabbyRelease = "v0.30.0";

/** The routes that Tabby's editor plugins call. */
export function addTabbyDialect(app: App, router: Router, version: string): void {
  const tags = ["tabby"];
  app.route({
    method: ["GET", "POST"],
    url: "/v1/health",
    config: { health: true },
    schema: { tags, summary: "What the plugin shows about its server", response: { 200: TabbyHealth } },
    handler: async () => {
      const { model } = (await router.status()).tiers.small;
      return {
        model: model?.name ?? "tandem",
        device: model?.gpu ? "gpu" : "cpu",
        version: { git_describe: tabbyRelease },
        tandem_version: version,
      };
    },
  });
  app.get(
    "/v1beta/server_setting",
    { schema: { tags, summary: "Turns the plugin's telemetry off", response: { 200: TabbyServerSetting } } },
    async () => ({ disable_client_side_telemetry: true }),
  );
  app.post(
    "/v1/completions",
    {
      schema: {
        tags,
        summary: "Suggest the text at a cursor",
        body: TabbyRequest,
        response: { 200: TabbyReply, ...faultReplies },
      },
    },
    async (request, reply) => {
      const completion = { ...toCompletionRequest(request.body), caller: localCaller };
      const { id, text } = await router.complete(completion, abortOnDisconnect(reply));
      return { id, choices: [{ index: 0, text }] };
    },
  );
  app.post(
    "/v1/events",
    {
      schema: {
        tags,
        summary: "Report that a suggestion was shown or taken",
        body: TabbyEvent,
        querystring: TabbyEventQuery,
        response: { 200: z.object({}), ...faultReplies },
      },
    },
    async ({ body, query }) => {
      // An id from before a restart is no fault of the plugin's, and it could do nothing about an error.
      await router.feedback({ ...toFeedback(body, query), caller: localCaller });
      return {};
    },
  );
}
