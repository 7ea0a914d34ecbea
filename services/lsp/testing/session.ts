import { PassThrough } from "node:stream";
import { createConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import type { ClientOptions } from "../client/options.ts";
import { serveOn } from "../server.ts";
import { connectClient, type LspClient } from "./lsp-client.ts";
import { type ScriptedServer, startScriptedServer } from "./scripted-server.ts";

export type Session = { editor: LspClient; server: ScriptedServer; wait(ms: number): void };

/** The language server between a JSON-RPC client and a scripted Tandem, on a clock that only `wait` moves. */
export async function connectSession(settings?: Partial<ClientOptions>): Promise<Session> {
  const server = await startScriptedServer();
  const [toServer, toClient] = [new PassThrough(), new PassThrough()];
  let nowMs = 0;
  serveOn(createConnection(new StreamMessageReader(toServer), new StreamMessageWriter(toClient)), {
    settings: { url: server.url, ...settings },
    version: "0.0.0",
    clock: { now: () => nowMs, after: () => () => {} },
  });
  const wait = (ms: number): void => {
    nowMs += ms;
  };
  return { editor: connectClient(toClient, toServer), server, wait };
}

export async function startSession(params?: object, settings?: Partial<ClientOptions>): Promise<Session> {
  const session = await connectSession(settings);
  await session.editor.initialize({ rootUri: "file:///shop", ...params });
  return session;
}
