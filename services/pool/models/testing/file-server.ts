import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Seen = { path: string; range: string | undefined; authorization: string | undefined };
/** How one reply goes wrong. The counts are of the bytes sent first. */
export type Fault =
  | { dropAfter: number; ignoreRange?: boolean }
  | { stallAfter: number }
  | { ignoreRange: true }
  | { status: number; headers?: Record<string, string>; body?: string };

export type FileServer = {
  url: string;
  /** By path, with the query if there is one. */
  files: Record<string, Buffer>;
  /** Each is used up by one request for its path. */
  faults: Record<string, Fault[]>;
  seen: Seen[];
  close(): void;
};

export const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

/** Serves files on loopback, with ranges, until the end of the running test. */
export async function serveFiles(files: Record<string, Buffer>): Promise<FileServer> {
  const server = createServer((request, response) => reply(served, request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const served: FileServer = {
    url,
    files,
    faults: {},
    seen: [],
    close: () => server.close().closeAllConnections(),
  };
  onTestFinished(served.close);
  return served;
}

function reply(server: FileServer, request: IncomingMessage, response: ServerResponse): unknown {
  const path = decodeURIComponent(request.url ?? "");
  const { range, authorization } = request.headers;
  server.seen.push({ path, range, authorization });
  const fault = server.faults[path]?.shift();
  if (fault && "status" in fault) return response.writeHead(fault.status, fault.headers).end(fault.body);
  const file = server.files[path];
  if (!file) return response.writeHead(404).end();

  const from = fault && "ignoreRange" in fault ? 0 : Number(/\d+/.exec(range ?? "0"));
  if (from > 0 && from >= file.length) return response.writeHead(416).end();
  response.writeHead(from > 0 ? 206 : 200, {
    etag: `"${sha256(file)}"`,
    "content-length": file.length - from,
    ...(from > 0 && { "content-range": `bytes ${from}-${file.length - 1}/${file.length}` }),
  });
  if (fault && "stallAfter" in fault) return response.write(file.subarray(from, from + fault.stallAfter));
  if (!fault || !("dropAfter" in fault)) return response.end(file.subarray(from));
  // The pause lets the client store what it was sent; a reset would discard what it has not read.
  return response.write(file.subarray(from, from + fault.dropAfter), () =>
    setTimeout(() => response.destroy(), 200),
  );
}

/** The routes of a model hub for one repository. */
export function hubFiles(
  repository: string,
  files: Record<string, Buffer>,
  revision = "main",
): Record<string, Buffer> {
  const tree = Object.entries(files).map(([path, bytes]) => ({
    type: "file",
    path,
    size: bytes.length,
    lfs: /\.(gguf|safetensors)$/.test(path) ? { oid: sha256(bytes) } : undefined,
  }));
  return Object.fromEntries([
    [`/api/models/${repository}/tree/${revision}?recursive=true`, Buffer.from(JSON.stringify(tree))],
    ...Object.entries(files).map(([path, bytes]) => [`/${repository}/resolve/${revision}/${path}`, bytes]),
  ]);
}
