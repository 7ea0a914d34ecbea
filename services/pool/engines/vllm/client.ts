import { z } from "zod";
import { TandemError } from "#proto/errors";
import { parseServerUrl } from "../../models/server-url.ts";
import { RemoteFault } from "../../remote/engine.ts";
import { explainFailure, explainStatus } from "./faults.ts";

export type ClientOptions = {
  url: string;
  key?: string | undefined;
  /** The longest silence, before a reply or within one. */
  timeoutMs: number;
};

const StreamError = z.object({ error: z.object({ code: z.int().catch(500) }) });
/** Far above the largest reply, which is a share of the vocabulary as text. */
const mostReplyChars = 16 * 2 ** 20;

/** HTTP to one vLLM server. A call rejects with a `RemoteFault`, or with its signal's reason. */
export class VllmClient {
  readonly url: string;
  readonly #headers: Record<string, string>;
  readonly #timeoutMs: number;

  constructor({ url, key, timeoutMs }: ClientOptions) {
    // fetch would quote the key in its own complaint.
    if (/[^\x21-\x7e]/.test(key ?? ""))
      throw new TandemError("invalid-setting", "vllmKey has a space or an unusual character in it.");
    this.url = parseServerUrl(url);
    this.#headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
    this.#timeoutMs = timeoutMs;
  }

  /** A GET when there is no body. */
  async text(route: string, body: object | undefined, signal: AbortSignal): Promise<string> {
    let text = "";
    for await (const part of this.#exchange(route, body, signal)) text += part;
    return text;
  }

  async json<T>(
    route: string,
    body: object | undefined,
    schema: z.ZodType<T>,
    signal: AbortSignal,
  ): Promise<T> {
    return this.#parse(route, await this.text(route, body, signal), schema);
  }

  /** Server-sent events, up to `[DONE]`. Leaving early closes the connection, which is how vLLM is told to abort. */
  async *events<T>(
    route: string,
    body: object,
    schema: z.ZodType<T>,
    signal: AbortSignal,
  ): AsyncGenerator<T> {
    let rest = "";
    let done = false;
    // Read to the very end, so that the connection can be used again.
    for await (const part of this.#exchange(route, body, signal)) {
      const lines = (rest + part).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) {
        const data = line.startsWith("data:") ? line.slice("data:".length).trim() : "";
        done ||= data === "[DONE]";
        if (data && !done) yield this.#parse(route, data, schema);
      }
    }
    if (!done) throw this.malformed(route);
  }

  malformed(route: string): RemoteFault {
    return new RemoteFault(
      "failing",
      `${this.url}${route} gave a reply that is cut short, or is not vLLM's.`,
    );
  }

  #parse<T>(route: string, text: string, schema: z.ZodType<T>): T {
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw this.malformed(route);
    }
    // Once a stream has begun, its errors come as events.
    const failure = StreamError.safeParse(value);
    if (failure.success) throw explainStatus(this.url, route, failure.data.error.code);
    const parsed = schema.safeParse(value);
    if (!parsed.success) throw this.malformed(route);
    return parsed.data;
  }

  async *#exchange(route: string, body: object | undefined, signal: AbortSignal): AsyncGenerator<string> {
    signal.throwIfAborted();
    const ending = new AbortController();
    const end = (): void => ending.abort();
    const silence = setTimeout(end, this.#timeoutMs);
    signal.addEventListener("abort", end);
    try {
      const response = await fetch(this.url + route, {
        ...(body && { method: "POST", body: JSON.stringify(body) }),
        headers: this.#headers,
        // A redirect would take source text to an address that nobody configured.
        redirect: "manual",
        signal: ending.signal,
      });
      if (!response.ok) throw explainStatus(this.url, route, response.status);
      const decoder = new TextDecoder();
      let chars = 0;
      for await (const bytes of response.body ?? []) {
        silence.refresh();
        chars += bytes.length;
        if (chars > mostReplyChars) throw this.malformed(route);
        yield decoder.decode(bytes, { stream: true });
      }
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof RemoteFault) throw error;
      throw explainFailure(this.url, error, ending.signal.aborted ? this.#timeoutMs : undefined);
    } finally {
      clearTimeout(silence);
      signal.removeEventListener("abort", end);
      end();
    }
  }
}
