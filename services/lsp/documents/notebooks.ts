import {
  type DidChangeNotebookDocumentParams,
  type DidCloseNotebookDocumentParams,
  type DidOpenNotebookDocumentParams,
  type NotebookCell,
  NotebookCellKind,
} from "vscode-languageserver";
import type { Document } from "./document.ts";
import type { Documents } from "./documents.ts";

/** A cell's notebook, and the cells above it that are code in its language. */
export type CellPlace = { notebookUri: string; earlier: Document[] };

/** The notebook of a cell that was opened as a plain document, whose URI has the cell in its fragment. */
function bareNotebookOf(uri: string): string | undefined {
  const [whole = "", fragment] = uri.split("#", 2);
  const isCell = /^[\w+.-]*notebook-cell:|\.ipynb$/i.test(whole);
  return fragment !== undefined && isCell ? whole.replace(/^[\w+.-]*notebook-cell:/i, "file:") : undefined;
}

/** VS Code numbers cells as it loads them: `#W1sZmlsZQ==`, or `#ch0000001` in old versions. */
const numberOf = ({ uri }: Document): number => Number(/#(?:[W-Z](?=\d+s)|ch)(\d+)/.exec(uri)?.[1]);

/** The order of each notebook's cells. Their text is kept with the other documents. */
export class Notebooks {
  readonly #documents: Documents;
  readonly #cells = new Map<string, NotebookCell[]>();

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  open({ notebookDocument, cellTextDocuments }: DidOpenNotebookDocumentParams): void {
    this.#cells.set(notebookDocument.uri, notebookDocument.cells);
    for (const item of cellTextDocuments) this.#documents.open(item);
  }

  change({ notebookDocument, change }: DidChangeNotebookDocumentParams): void {
    const cells = this.#cells.get(notebookDocument.uri);
    if (!cells) return;
    const { structure, data = [], textContent = [] } = change.cells ?? {};
    if (structure) {
      cells.splice(structure.array.start, structure.array.deleteCount, ...(structure.array.cells ?? []));
      // A cell whose language changes is closed and opened under one URI.
      for (const { uri } of structure.didClose ?? []) this.#documents.close(uri);
      for (const item of structure.didOpen ?? []) this.#documents.open(item);
    }
    for (const cell of data) {
      const index = cells.findIndex(({ document }) => document === cell.document);
      if (index >= 0) cells[index] = cell;
    }
    for (const { document, changes } of textContent) this.#documents.change(document.uri, changes);
  }

  close({ notebookDocument, cellTextDocuments }: DidCloseNotebookDocumentParams): void {
    for (const { document } of this.#cells.get(notebookDocument.uri) ?? []) this.#documents.close(document);
    for (const { uri } of cellTextDocuments) this.#documents.close(uri);
    this.#cells.delete(notebookDocument.uri);
  }

  /** Undefined for a document that is not a cell. */
  placeOf(cell: Document): CellPlace | undefined {
    const place = this.#syncedPlaceOf(cell) ?? this.#barePlaceOf(cell);
    return place && { ...place, earlier: place.earlier.filter(({ language }) => language === cell.language) };
  }

  #syncedPlaceOf(cell: Document): CellPlace | undefined {
    for (const [notebookUri, cells] of this.#cells) {
      const index = cells.findIndex(({ document }) => document === cell.uri);
      if (index < 0) continue;
      const code = cells.slice(0, index).filter(({ kind }) => kind === NotebookCellKind.Code);
      return { notebookUri, earlier: code.flatMap(({ document }) => this.#documents.get(document) ?? []) };
    }
    return undefined;
  }

  #barePlaceOf(cell: Document): CellPlace | undefined {
    const notebookUri = bareNotebookOf(cell.uri);
    if (notebookUri === undefined) return undefined;
    const cells = this.#documents.inOpeningOrder().filter(({ uri }) => bareNotebookOf(uri) === notebookUri);
    if (cells.every((each) => numberOf(each) >= 0)) cells.sort((a, b) => numberOf(a) - numberOf(b));
    return { notebookUri, earlier: cells.slice(0, cells.indexOf(cell)) };
  }
}
