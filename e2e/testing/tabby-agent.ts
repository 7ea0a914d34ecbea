import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node.js";
import { checkout, scratchFolder } from "./folders.ts";

type Position = { line: number; character: number };
type CompletionList = { items: { textEdit: { newText: string; range: { start: Position } } }[] };

export type Editor = {
  /** Sets the document to `prefix + suffix`, and returns what the agent would insert between them. */
  suggest(prefix: string, suffix: string): Promise<string>;
  /** What the agent asked the editor to show, such as a lost connection. */
  complaints: string[];
};

/** The program behind Tabby's plugins, as a language server with one open document. It ends with the test. */
export async function openInTabbyAgent(endpoint: string, name: string, languageId: string): Promise<Editor> {
  // Written before the agent starts, or it would report its usage to its makers.
  const config = `[server]\nendpoint = "${endpoint}"\n\n[anonymousUsageTracking]\ndisable = true\n`;
  const home = scratchFolder({ ".tabby-client/agent/config.toml": config });
  const agent = spawn(
    process.execPath,
    [join(checkout, "node_modules/tabby-agent/dist/cli.js"), "--lsp", "--stdio"],
    {
      env: { HOME: home, USERPROFILE: home },
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const closed = once(agent, "close");
  const connection = createMessageConnection(
    new StreamMessageReader(agent.stdout),
    new StreamMessageWriter(agent.stdin),
  );
  onTestFinished(async () => {
    connection.dispose();
    agent.kill("SIGKILL");
    await closed;
  });

  const complaints: string[] = [];
  const complain = ({ message }: { message: string }): void => void complaints.push(message);
  connection.onNotification("window/showMessage", complain);
  connection.onRequest("window/showMessageRequest", complain);
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: {} });
  await connection.sendNotification("initialized", {});
  const uri = pathToFileURL(join(home, name)).href;
  let version = 1;
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { uri, languageId, version, text: "" },
  });

  async function suggest(prefix: string, suffix: string): Promise<string> {
    const contentChanges = [{ text: prefix + suffix }];
    await connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: ++version },
      contentChanges,
    });
    const lines = prefix.split("\n");
    const position = { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
    const list = await connection.sendRequest<CompletionList>("textDocument/completion", {
      textDocument: { uri },
      position,
    });
    const edit = list.items[0]?.textEdit;
    // The edit starts at the beginning of the word under the cursor.
    return edit ? edit.newText.slice(position.character - edit.range.start.character) : "";
  }
  return { suggest, complaints };
}
