import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";
import { json } from "node:stream/consumers";
import { describeListenFailure, httpUrl, requireLoopback } from "#services/router/http/address";
import type { Verdict } from "./finding.ts";

/** Not `fetch`, which on Node 20 may never settle when the other end hangs up at once. */
async function isTandem(url: string): Promise<boolean> {
  try {
    const [response] = await once(
      get(`${url}/v1/health`, { signal: AbortSignal.timeout(2_000) }),
      "response",
    );
    return "tandem_version" in ((await json(response)) as object);
  } catch {
    return false;
  }
}

/** People run the doctor while their server is up, and that is not a fault. */
export async function judgePort(host: string, port: number): Promise<Verdict> {
  requireLoopback(host);
  const url = httpUrl(host, port);
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    if (await isTandem(url))
      return { state: "warning", detail: `a Tandem server is already running at ${url}` };
    throw describeListenFailure(cause, host, port);
  }
  await once(server.close(), "close");
  return { state: "ok", detail: port === 0 ? `any free port on ${host}` : `${url} is free` };
}
