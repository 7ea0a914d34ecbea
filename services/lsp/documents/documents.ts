import type { TextDocumentContentChangeEvent, TextDocumentItem } from "vscode-languageserver";
import { Document } from "./document.ts";
import type { PositionEncoding } from "./positions.ts";

/** Everything that is open in the editor. */
export class Documents {
  readonly #encoding: PositionEncoding;
  readonly #byUri = new Map<string, Document>();
  /** Iterates from the least recently used. */
  readonly #used = new Set<Document>();

  constructor(encoding: PositionEncoding) {
    this.#encoding = encoding;
  }

  get(uri: string): Document | undefined {
    return this.#byUri.get(uri);
  }

  inOpeningOrder(): Document[] {
    return [...this.#byUri.values()];
  }

  mostRecentFirst(): Document[] {
    return [...this.#used].reverse();
  }

  open(item: TextDocumentItem): void {
    this.close(item.uri);
    const document = new Document(item, this.#encoding);
    this.#byUri.set(item.uri, document);
    this.#used.add(document);
  }

  change(uri: string, changes: TextDocumentContentChangeEvent[]): void {
    const document = this.get(uri);
    if (!document) return;
    document.change(changes);
    this.#used.delete(document);
    this.#used.add(document);
  }

  close(uri: string): void {
    const document = this.get(uri);
    if (!document) return;
    document.outdate();
    this.#byUri.delete(uri);
    this.#used.delete(document);
  }
}
