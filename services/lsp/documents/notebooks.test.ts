import { expect, test } from "vitest";
import { startSession } from "../testing/session.ts";

const notebook = "file:///shop/report.ipynb";
const cellUri = (fragment: string): string => `vscode-notebook-cell:/shop/report.ipynb#${fragment}`;
const item = (name: string, text: string, languageId = "python") => ({
  uri: cellUri(name),
  languageId,
  version: 1,
  text,
});
const code = (name: string) => ({ kind: 2, document: cellUri(name) });

test("a synced notebook's earlier code cells come before the cursor's, through every change", async () => {
  const { editor, server } = await startSession();
  const { rpc } = editor;
  await rpc.sendNotification("notebookDocument/didOpen", {
    notebookDocument: {
      uri: notebook,
      notebookType: "jupyter-notebook",
      version: 1,
      cells: [code("a"), { kind: 1, document: cellUri("m") }, code("s"), code("b"), code("z")],
    },
    cellTextDocuments: [
      item("a", "sales = 1\n"),
      item("m", "# Title"),
      item("s", "select 1", "sql"),
      item("b", "print(sa)"),
      item("z", "later = 2"),
    ],
  });
  const cursor = { line: 0, character: 8 };
  const [first] = await editor.ask(cellUri("b"), cursor);
  expect(server.requests[0]).toMatchObject({
    prefix: "sales = 1\n\nprint(sa",
    suffix: ")",
    path: "report.ipynb",
  });
  expect(server.requests[0]?.snippets).toBeUndefined();
  expect(first?.range).toEqual({ start: cursor, end: cursor });

  const change = (cells: object) =>
    rpc.sendNotification("notebookDocument/didChange", {
      notebookDocument: { uri: notebook },
      change: { cells },
    });
  const end = { line: 0, character: 9 };
  await change({
    structure: { array: { start: 0, deleteCount: 0, cells: [code("n")] }, didOpen: [item("n", "import os")] },
    textContent: [{ document: { uri: cellUri("a") }, changes: [{ range: { start: end, end }, text: "0" }] }],
  });
  await editor.ask(cellUri("b"), cursor);
  await change({
    structure: { array: { start: 1, deleteCount: 1 }, didClose: [{ uri: cellUri("a") }] },
    data: [{ kind: 1, document: cellUri("n") }, code("m")],
  });
  await editor.ask(cellUri("b"), cursor);
  expect(server.requests.slice(1).map(({ prefix }) => prefix)).toEqual([
    "import os\n\nsales = 10\n\nprint(sa",
    "# Title\n\nprint(sa",
  ]);

  await rpc.sendNotification("notebookDocument/didClose", {
    notebookDocument: { uri: notebook },
    cellTextDocuments: [],
  });
  expect(await editor.ask(cellUri("b"), cursor)).toEqual([]);
});

test("cells opened as plain documents are ordered by VS Code's numbers", async () => {
  const { editor, server } = await startSession();
  editor.open(cellUri("X10sZmlsZQ%3D%3D"), "later = 2");
  const cursor = editor.open(cellUri("W3sZmlsZQ%3D%3D"), "x = 1\r\nprint(sa█");
  editor.open(cellUri("W1sZmlsZQ%3D%3D"), "# Title", "markdown");
  editor.open(cellUri("W0sZmlsZQ%3D%3D"), "sales = 1");
  editor.open("vscode-notebook-cell:/shop/other.ipynb#W0sZmlsZQ%3D%3D", "other = 3");
  await editor.ask(cellUri("W3sZmlsZQ%3D%3D"), cursor);
  expect(server.requests[0]).toMatchObject({
    prefix: "sales = 1\r\n\r\nx = 1\r\nprint(sa",
    path: "report.ipynb",
  });
});

test("cells with opaque names are ordered as they were opened", async () => {
  const { editor, server } = await startSession();
  editor.open(`${notebook}#f3a9`, "sales = 1");
  await editor.askIn(`${notebook}#07bc`, "print(sa█");
  expect(server.requests[0]?.prefix).toBe("sales = 1\n\nprint(sa");
});
