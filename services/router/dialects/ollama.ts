import { createHash } from "node:crypto";
import { z } from "zod";
import type { Router } from "#proto/router";
import type { App } from "../http/app.ts";
import { ollamaFault } from "./fault-forms.ts";
import { readPrompt } from "./prompts/prompt.ts";
import { sendJsonLines } from "./streams.ts";
import { complete, contextTokens, echoModel, MaxTokens, ModelName, modelName, Stops } from "./translation.ts";

const OllamaRequest = z.object({
  model: ModelName,
  prompt: z.string().nullish(),
  suffix: z.string().nullish(),
  stream: z.boolean().nullish().describe("On unless false."),
  options: z.object({ num_predict: MaxTokens, stop: Stops }).nullish(),
});

/** Clients read this as a release of Ollama, and this one has `suffix` and `capabilities`. */
const ollamaRelease = "0.9.0";
const details = {
  parent_model: "",
  format: "gguf",
  family: modelName,
  families: [modelName],
  parameter_size: "",
  quantization_level: "",
};
const toNanoseconds = (ms: number): number => Math.round(ms * 1e6);

const config = { faultForm: ollamaFault };
const tags = ["ollama"];

export function addOllamaDialect(app: App, router: Router): void {
  addModelRoutes(app);
  app.post(
    "/api/generate",
    { config, schema: { tags, summary: "Suggest the text after `prompt`", body: OllamaRequest } },
    async ({ body }, reply) => {
      const head = { model: echoModel(body.model), created_at: new Date().toISOString() };
      const streams = body.stream !== false;
      if (!body.prompt && !body.suffix) {
        // This is how a client has Ollama load a model.
        const loaded = { ...head, response: "", done: true, done_reason: "load" };
        return streams ? sendJsonLines(reply, [loaded]) : loaded;
      }
      const startedMs = performance.now();
      const wishes = { dialect: "ollama", maxTokens: body.options?.num_predict, stop: body.options?.stop };
      const { text, finish, counts } = await complete(
        router,
        reply,
        readPrompt(body.prompt ?? "", body.suffix),
        wishes,
      );
      const ending = {
        done: true,
        done_reason: finish,
        total_duration: toNanoseconds(performance.now() - startedMs),
        load_duration: 0,
        prompt_eval_count: counts.promptTokens,
        prompt_eval_duration: toNanoseconds(counts.prefillMs),
        eval_count: counts.outputTokens,
        eval_duration: toNanoseconds(counts.decodeMs),
      };
      if (!streams) return { ...head, response: text, ...ending };
      return sendJsonLines(reply, [
        { ...head, response: text, done: false },
        { ...head, response: "", ...ending },
      ]);
    },
  );
}

function addModelRoutes(app: App): void {
  const modified_at = new Date().toISOString();
  const name = `${modelName}:latest`;
  const digest = createHash("sha256").update(name).digest("hex");
  app.get("/api/tags", { config, schema: { tags, summary: "The name to give as `model`" } }, async () => ({
    models: [{ name, model: name, modified_at, size: 0, digest, details }],
  }));
  app.post(
    "/api/show",
    { config, schema: { tags, summary: "Says, of any name, that it takes a suffix" } },
    async () => ({
      // Continue sends the prefix and the suffix apart once it has seen `.Suffix` here.
      template: "{{ .Prompt }}{{ .Suffix }}",
      parameters: `num_ctx ${contextTokens}`,
      modelfile: "",
      modified_at,
      details,
      model_info: { "general.architecture": modelName, [`${modelName}.context_length`]: contextTokens },
      capabilities: ["completion", "insert"],
    }),
  );
  app.get(
    "/api/version",
    {
      config: { ...config, health: true },
      schema: { tags, summary: "The release of Ollama that clients should assume" },
    },
    async () => ({ version: ollamaRelease }),
  );
}
