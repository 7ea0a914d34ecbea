import { readFile } from "node:fs/promises";
import { z } from "zod";
import { CompletionReply, type CompletionRequest } from "#proto/completion";
import type { Feedback } from "#proto/feedback";
import { limits } from "#proto/limits";
import { decodeText } from "#proto/text";
import type { ClientOptions } from "./options.ts";
import { readRetryAfter, silent, type Trouble, troubleOf, unreachable } from "./trouble.ts";

/** Only what is used, so that an older client understands a newer server. */
const Suggestion = CompletionReply.pick({ id: true, text: true, warnings: true });
export type Suggestion = z.infer<typeof Suggestion>;

export type Result<Reply> = { reply: Reply } | { trouble: Trouble };

/** What the network may add to a deadline. */
const transitMs = 5_000;

/** The file is read for every request, so that a rotated key needs no restart. */
async function readKey({ key, keyFile }: ClientOptions): Promise<Result<string>> {
  const refuse = (message: string): Result<string> => ({ trouble: { kind: "key", message } });
  let text = key;
  try {
    text ??= keyFile ? decodeText(await readFile(keyFile)) : "";
  } catch (error) {
    return refuse(`Tandem cannot read the key file ${keyFile} (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (text !== undefined && /^[!-~]*$/.test(text.trim())) return { reply: text.trim() };
  const holder = key === undefined ? `The key file ${keyFile}` : "The key";
  return refuse(`${holder} must hold one Tandem key and nothing else.`);
}

async function post<Reply>(
  options: ClientOptions,
  call: { route: string; body: unknown; reply: z.ZodType<Reply>; timeoutMs: number; signal?: AbortSignal },
): Promise<Result<Reply>> {
  const { url } = options;
  const key = await readKey(options);
  if ("trouble" in key) return key;
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), call.timeoutMs);
  const signal = call.signal ? AbortSignal.any([call.signal, late.signal]) : late.signal;
  try {
    const response = await fetch(`${url}/tandem/v1/${call.route}`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key.reply && { authorization: `Bearer ${key.reply}` }),
      },
      body: JSON.stringify(call.body),
      // Code goes only where the developer pointed it.
      redirect: "manual",
      signal,
    });
    const body = parseJson(await response.text());
    const parsed = call.reply.safeParse(body);
    if (response.ok && parsed.success) return { reply: parsed.data };
    const retryAfterMs = readRetryAfter(response.headers.get("retry-after"), Date.now());
    return { trouble: { ...troubleOf(url, response.status, body, key.reply !== ""), retryAfterMs } };
  } catch (error) {
    return { trouble: signal.aborted ? silent(url) : unreachable(url, error) };
  } finally {
    clearTimeout(timer);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Aborting closes the connection, which stops the model. The result then means nothing. */
export function complete(
  options: ClientOptions,
  request: CompletionRequest,
  signal: AbortSignal,
): Promise<Result<Suggestion>> {
  const usualMs = request.trigger === "manual" ? limits.manualDeadlineMs : limits.typingDeadlineMs;
  const { deadlineMs } = options;
  const timeoutMs = (deadlineMs ?? usualMs) + transitMs;
  return post(options, {
    route: "complete",
    body: { ...request, deadlineMs },
    reply: Suggestion,
    timeoutMs,
    signal,
  });
}

export function report(options: ClientOptions, feedback: Feedback): Promise<Result<unknown>> {
  return post(options, { route: "feedback", body: feedback, reply: z.object({}), timeoutMs: transitMs });
}
