import { z } from "zod";
import type { CompletionRequest } from "#proto/completion";
import { limits } from "#proto/limits";

const Path = z.string().max(limits.pathChars);
const Snippets = z.array(z.object({ filepath: Path.nullish(), body: z.string() })).nullish();

/**
 * Parsing drops every field not named here. Two are left out on purpose: `git_url` may hold credentials,
 * and `clipboard` may hold anything.
 */
export const TabbyRequest = z.object({
  language: z.string().max(100).nullish(),
  segments: z.object({
    prefix: z.string(),
    suffix: z.string().nullish(),
    filepath: Path.nullish(),
    declarations: Snippets,
    relevant_snippets_from_changed_files: Snippets,
    relevant_snippets_from_recently_opened_files: Snippets,
  }),
  temperature: z
    .number()
    .nullish()
    .describe("0.5 or more marks a manual trigger. Decoding is always greedy."),
});
export type TabbyRequest = z.infer<typeof TabbyRequest>;

export const TabbyReply = z.object({
  id: z.string(),
  choices: z.array(z.object({ index: z.int(), text: z.string() })),
});

export const TabbyEvent = z.object({
  type: z.enum(["view", "select", "dismiss"]),
  completion_id: z.string(),
  choice_index: z.int().nonnegative().nullish(),
  view_id: z.string().nullish(),
  elapsed: z.number().nullish(),
  select_kind: z.string().nullish(),
});

export const TabbyHealth = z.object({
  model: z.string(),
  device: z.string(),
  version: z.object({ git_describe: z.string() }),
  tandem_version: z.string(),
});

export const TabbyServerSetting = z.object({ disable_client_side_telemetry: z.boolean() });

/** The agent sends 0.8 when the developer asks for a suggestion, and no temperature while they type. */
const manualTemperature = 0.5;

export function toCompletionRequest({ language, segments, temperature }: TabbyRequest): CompletionRequest {
  const snippets = [
    ...(segments.declarations ?? []),
    ...(segments.relevant_snippets_from_changed_files ?? []),
    ...(segments.relevant_snippets_from_recently_opened_files ?? []),
  ];
  return {
    prefix: segments.prefix,
    suffix: segments.suffix ?? "",
    path: segments.filepath || undefined,
    language: language && language !== "unknown" ? language : undefined,
    snippets: snippets.map(({ filepath, body }) => ({ path: filepath ?? "", text: body })),
    trigger: (temperature ?? 0) >= manualTemperature ? "manual" : "typing",
  };
}
