import type { Connection, InitializeParams } from "vscode-languageserver";
import type { Editor } from "../context/requests.ts";
import { Workspace } from "../context/workspace.ts";
import { Documents } from "./documents.ts";
import { Notebooks } from "./notebooks.ts";
import type { PositionEncoding } from "./positions.ts";

const urisOf = (folders: { uri: string }[]): string[] => folders.map(({ uri }) => uri);

/** A copy of what the editor has open, which its notifications keep up to date. */
export function mirrorEditor(
  connection: Connection,
  params: InitializeParams,
  encoding: PositionEncoding,
): Editor {
  const documents = new Documents(encoding);
  const notebooks = new Notebooks(documents);
  const workspace = new Workspace();
  workspace.changeFolders([
    ...urisOf(params.workspaceFolders ?? []),
    ...(params.rootUri ? [params.rootUri] : []),
  ]);

  connection.onNotification("workspace/didChangeWorkspaceFolders", ({ event }) =>
    workspace.changeFolders(urisOf(event.added), urisOf(event.removed)),
  );
  connection.onDidOpenTextDocument(({ textDocument }) => documents.open(textDocument));
  connection.onDidChangeTextDocument(({ textDocument, contentChanges }) =>
    documents.change(textDocument.uri, contentChanges),
  );
  connection.onDidCloseTextDocument(({ textDocument }) => {
    documents.close(textDocument.uri);
    workspace.forget(textDocument.uri);
  });
  const { synchronization } = connection.notebooks;
  synchronization.onDidOpenNotebookDocument((event) => notebooks.open(event));
  synchronization.onDidChangeNotebookDocument((event) => notebooks.change(event));
  synchronization.onDidCloseNotebookDocument((event) => {
    notebooks.close(event);
    workspace.forget(event.notebookDocument.uri);
  });
  return { documents, notebooks, workspace };
}
