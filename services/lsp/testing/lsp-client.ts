import type { Readable, Writable } from "node:stream";
import { onTestFinished } from "vitest";
import {
  type CancellationToken,
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node.js";
import type {
  InitializeResult,
  InlineCompletionItem,
  InlineCompletionList,
  Position,
} from "vscode-languageserver";

export type LspClient = {
  rpc: MessageConnection;
  /** What the server asked the editor to show, and to log. */
  shown: string[];
  logged: string[];
  initialize(params?: object): Promise<InitializeResult>;
  /** Opens text in which █ marks the cursor, and returns the cursor in UTF-16. */
  open(uri: string, text: string, languageId?: string): Position;
  insert(uri: string, at: Position, text: string): void;
  ask(
    uri: string,
    position: Position,
    context?: object,
    token?: CancellationToken,
  ): Promise<InlineCompletionItem[]>;
  /** Opens the text, and asks at its █. */
  askIn(uri: string, text: string, languageId?: string): Promise<InlineCompletionItem[]>;
};

/** An editor's end of the protocol. It is disposed of with the test. */
export function connectClient(input: Readable, output: Writable): LspClient {
  const rpc = createMessageConnection(new StreamMessageReader(input), new StreamMessageWriter(output));
  onTestFinished(() => rpc.dispose());
  const client: LspClient = {
    rpc,
    shown: [],
    logged: [],
    async initialize(params) {
      const defaults = { processId: null, rootUri: null, capabilities: {} };
      const result = await rpc.sendRequest<InitializeResult>("initialize", { ...defaults, ...params });
      await rpc.sendNotification("initialized", {});
      return result;
    },
    open(uri, text, languageId = "python") {
      const textDocument = { uri, languageId, version: 1, text: text.replace("█", "") };
      void rpc.sendNotification("textDocument/didOpen", { textDocument });
      const lines = text.slice(0, text.indexOf("█")).split("\n");
      return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
    },
    insert(uri, at, text) {
      const contentChanges = [{ range: { start: at, end: at }, text }];
      void rpc.sendNotification("textDocument/didChange", {
        textDocument: { uri, version: 2 },
        contentChanges,
      });
    },
    async ask(uri, position, context = { triggerKind: 2 }, token) {
      const args = [{ textDocument: { uri }, position, context }, ...(token ? [token] : [])];
      return (await rpc.sendRequest<InlineCompletionList>("textDocument/inlineCompletion", ...args)).items;
    },
    askIn: (uri, text, languageId) => client.ask(uri, client.open(uri, text, languageId)),
  };
  rpc.onNotification("window/showMessage", ({ message }) => void client.shown.push(message));
  rpc.onNotification("window/logMessage", ({ message }) => void client.logged.push(message));
  rpc.listen();
  return client;
}
