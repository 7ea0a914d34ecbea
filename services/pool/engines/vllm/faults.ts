import { type FaultKind, RemoteFault } from "../../remote/engine.ts";

function meaningOf(status: number): [FaultKind, string] {
  if (status === 401) return ["changed", "Set TANDEM_VLLM_KEY to the server's --api-key."];
  if (status === 404) return ["changed", "It lacks that route, or no longer serves the model."];
  if (status === 429 || status === 503) return ["busy", "It is overloaded, or its engine has stopped."];
  if (status >= 300 && status < 400) return ["failing", "Redirects are not followed: give the final URL."];
  return [status < 500 ? "refused" : "failing", "The server's log has the reason."];
}

/** From the status alone: vLLM's own messages quote the request, prompt included. */
export function explainStatus(url: string, route: string, status: number): RemoteFault {
  const [kind, advice] = meaningOf(status);
  return new RemoteFault(kind, `${url}${route} answered HTTP ${status}. ${advice}`, status);
}

export function explainFailure(url: string, error: unknown, silentMs: number | undefined): RemoteFault {
  if (silentMs !== undefined)
    return new RemoteFault("failing", `The vLLM server at ${url} was silent for ${silentMs} ms.`);
  const { code = "" } = (error as { cause?: { code?: string } }).cause ?? {};
  const why = /^[A-Z_]+$/.test(code) ? ` (${code})` : "";
  const advice = /CERT|SIGNATURE/.test(why) ? " NODE_EXTRA_CA_CERTS can name its certificate authority." : "";
  return new RemoteFault("failing", `Cannot reach the vLLM server at ${url}${why}.${advice}`);
}

/** Undefined when the server is well but will not do this. Any other fault says nothing of what it supports. */
export async function unlessRefused<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof RemoteFault && [400, 403, 404, 405, 422, 501].includes(error.status ?? 0))
      return undefined;
    throw error;
  }
}
