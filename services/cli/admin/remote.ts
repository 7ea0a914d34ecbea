import { TandemError } from "#proto/errors";
import { url as urlKind } from "../settings/values.ts";
import type { Connection } from "./client.ts";

const timeoutMs = 300_000;

function describeFailure(error: Error): string {
  if (error.name === "TimeoutError") return `no answer came in ${timeoutMs / 1000} s`;
  const { code, message } = (error.cause ?? error) as NodeJS.ErrnoException;
  return code === "ECONNREFUSED" ? "nothing is listening there" : message || `${code}`;
}

export function connectRemotely(typed: string, adminKey: string | undefined): Connection {
  const server = urlKind.read(typed.trim(), "");
  if (server === undefined || /^\w+:\/\/[^/]*@/.test(server))
    throw new TandemError("invalid-setting", `--url must be ${urlKind.expected}, with no password in it.`);
  if (adminKey !== undefined && /[^ -~]/.test(adminKey))
    throw new TandemError("invalid-setting", "The admin key has a character that HTTP cannot carry.");

  return {
    async send({ method, url, type, body }) {
      const headers = new Headers(type ? { "content-type": type } : {});
      if (adminKey !== undefined) headers.set("authorization", `Bearer ${adminKey}`);
      // A redirect would turn a POST into a GET, whose answer would pass for success.
      const options = {
        method,
        headers,
        redirect: "manual",
        signal: AbortSignal.timeout(timeoutMs),
      } as const;
      const { response, bytes } = await fetch(server + url, { ...options, body: body && Buffer.from(body) })
        .then(async (response) => ({ response, bytes: await response.arrayBuffer() }))
        .catch((cause: Error) => {
          throw new TandemError("peer-unavailable", `Cannot reach ${server}: ${describeFailure(cause)}.`, {
            cause,
          });
        });
      const { status } = response;
      const location = response.headers.get("location");
      if (status >= 300 && location)
        throw new TandemError("peer-unavailable", `${server} redirects to ${location}. Correct --url.`);
      if (status === 401 && adminKey === undefined)
        throw new TandemError("unauthorized", `${server} needs a key. Set TANDEM_ADMIN_KEY.`);
      // Unlike `response.text()`, this keeps the byte order mark that a spreadsheet needs.
      return {
        status,
        type: response.headers.get("content-type") ?? "",
        text: Buffer.from(bytes).toString(),
      };
    },
    close: async () => {},
  };
}
