import { z } from "zod";
import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";

export type ClientOptions = {
  url: string;
  key?: string | undefined;
  /** Read when there is no `key`. */
  keyFile?: string | undefined;
  deadlineMs?: number | undefined;
};

const hasNoExtras = (url: string): boolean => !/^[^/]*\/\/[^/]*@|[?#]/.test(url);

const Options = z.object({
  url: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" })
    .refine(hasNoExtras, "must hold no user, password or query")
    .transform((url) => url.replace(/\/+$/, "")),
  key: z.string("must be text").optional(),
  keyFile: z.string("must be a path").optional(),
  deadlineMs: z
    .number(`must be a number from 1 to ${limits.maxDeadlineMs}`)
    .min(1)
    .max(limits.maxDeadlineMs)
    .optional(),
});

/** An editor's `initializationOptions` win over the command's settings. Null and empty values count as left out. */
export function mergeOptions(settings: ClientOptions, fromEditor: unknown): ClientOptions {
  const entries = typeof fromEditor === "object" ? Object.entries(fromEditor ?? {}) : [];
  const given = Object.fromEntries(entries.filter(([, value]) => value !== null && value !== ""));
  const { data, error } = Options.safeParse({
    ...settings,
    ...(given.keyFile && { key: undefined }),
    ...given,
  });
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => `${path.join(".")} ${message}`);
  throw new TandemError("invalid-setting", `Tandem's option ${problems.join(", and ")}.`);
}
