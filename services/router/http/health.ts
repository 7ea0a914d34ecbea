import { z } from "zod";
import { ErrorReply, TandemError } from "#proto/errors";
import type { Router } from "#proto/router";
import { llamaFault } from "../dialects/fault-forms.ts";
import type { App } from "./app.ts";

const Healthy = z.object({ status: z.literal("ok") });
const healthy = { status: "ok" } as const;

export function addHealthRoutes(app: App, router: Router): void {
  const config = { health: true };
  const ready = async (): Promise<typeof healthy> => {
    const { state } = (await router.status()).tiers.small;
    if (state !== "ready") throw new TandemError("not-ready", `The small tier is ${state}.`);
    return healthy;
  };
  app.get(
    "/healthz",
    { config, schema: { tags: ["health"], summary: "The process is alive", response: { 200: Healthy } } },
    async () => healthy,
  );
  app.get(
    "/readyz",
    {
      config,
      schema: {
        tags: ["health"],
        summary: "The small tier can complete",
        response: { 200: Healthy, 503: ErrorReply },
      },
    },
    ready,
  );
  app.get(
    "/health",
    {
      config: { ...config, faultForm: llamaFault },
      schema: {
        tags: ["health"],
        summary: "The same as /readyz, for llama.vscode",
        response: { 200: Healthy },
      },
    },
    ready,
  );
}
