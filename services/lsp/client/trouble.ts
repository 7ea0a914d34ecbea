import { z } from "zod";

/** Why the server gave no answer. */
export type Trouble = {
  kind: "down" | "loading" | "key" | "suspended" | "limited" | "failing" | "refused";
  /** For the developer. It holds no source text and no key. */
  message: string;
  /** The wait that the server asked for. */
  retryAfterMs?: number;
};

/** Looser than the server's own schema, so that a newer server's codes are understood. */
const Refusal = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
const longestWaitMs = 3_600_000;
const messageChars = 300;
const resumes = "Suggestions will resume by themselves.";

/** The header is a number of seconds, or a date. */
export function readRetryAfter(header: string | null, nowMs: number): number | undefined {
  if (!header) return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - nowMs;
  return waitMs > 0 ? Math.min(waitMs, longestWaitMs) : undefined;
}

export function unreachable(url: string, error: unknown): Trouble {
  const { cause } = error as { cause?: { code?: string } };
  const why = cause?.code ? ` (${cause.code})` : "";
  return { kind: "down", message: `Tandem cannot be reached at ${url}${why}. Is it running? ${resumes}` };
}

export const silent = (url: string): Trouble => ({
  kind: "down",
  message: `Tandem at ${url} did not answer in time. ${resumes}`,
});

/** For a reply that is not the one that was asked for. */
export function troubleOf(url: string, status: number, body: unknown, sentKey: boolean): Trouble {
  const error = Refusal.safeParse(body).data?.error;
  const said = error?.message.slice(0, messageChars) ?? `HTTP ${status}.`;
  if (status === 401) {
    const problem = sentKey ? "refused the key, which may be wrong, expired or revoked" : "needs a key";
    const remedy = "Set TANDEM_KEY, --key-file or the initialization option key.";
    return { kind: "key", message: `Tandem at ${url} ${problem}. ${remedy}` };
  }
  if (status === 429) return { kind: "limited", message: `Tandem is limiting requests: ${said} ${resumes}` };
  if (error?.code === "not-ready")
    return { kind: "loading", message: `Tandem at ${url} is loading its model. ${resumes}` };
  if (status >= 500) return { kind: "failing", message: `Tandem at ${url} is failing: ${said} ${resumes}` };
  if (error?.code === "tenant-suspended") return { kind: "suspended", message: `Tandem refused: ${said}` };
  if (error && status !== 404) return { kind: "refused", message: `Tandem refused: ${said}` };
  return { kind: "down", message: `${url} does not answer as Tandem does (HTTP ${status}). Check the URL.` };
}
