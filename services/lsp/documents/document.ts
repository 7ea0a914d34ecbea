import type { Position, TextDocumentContentChangeEvent, TextDocumentItem } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { columnAfter, indexOfColumn, type PositionEncoding } from "./positions.ts";

/** A file, buffer or notebook cell as the editor has it. Positions are in the negotiated encoding. */
export class Document {
  readonly uri: string;
  readonly language: string;
  /** Where the developer last changed it, as an offset. */
  editedAt = 0;
  readonly #encoding: PositionEncoding;
  #content: TextDocument;
  #revision = new AbortController();

  constructor({ uri, languageId, text }: TextDocumentItem, encoding: PositionEncoding) {
    this.uri = uri;
    this.language = languageId;
    this.#encoding = encoding;
    this.#content = TextDocument.create(uri, languageId, 0, text);
  }

  get text(): string {
    return this.#content.getText();
  }

  /** Fires when the present text is changed or closed. */
  get outdated(): AbortSignal {
    return this.#revision.signal;
  }

  offsetAt({ line, character }: Position): number {
    const start = this.#content.offsetAt({ line, character: 0 });
    const end = this.#content.offsetAt({ line, character: Number.MAX_SAFE_INTEGER });
    return start + indexOfColumn(this.text.slice(start, end), character, this.#encoding);
  }

  positionAt(offset: number): Position {
    const { line, character } = this.#content.positionAt(offset);
    return { line, character: columnAfter(this.text.slice(offset - character, offset), this.#encoding) };
  }

  /** Each change's range refers to the text that the one before it left. */
  change(changes: TextDocumentContentChangeEvent[]): void {
    for (const change of changes) {
      if (!("range" in change) || !change.range) this.#reset(change.text);
      else this.#replace(this.offsetAt(change.range.start), this.offsetAt(change.range.end), change.text);
    }
    this.outdate();
  }

  outdate(): void {
    this.#revision.abort();
    this.#revision = new AbortController();
  }

  #reset(text: string): void {
    this.#content = TextDocument.create(this.uri, this.language, 0, text);
  }

  #replace(from: number, to: number, text: string): void {
    const start = Math.min(from, to);
    const joinsLineEnd = this.text[start - 1] === "\r" || text.endsWith("\r");
    const range = { start: this.#content.positionAt(from), end: this.#content.positionAt(to) };
    TextDocument.update(this.#content, [{ range, text }], 0);
    // The library would count a CR and an LF that the change brought together as two line ends.
    if (joinsLineEnd) this.#reset(this.text);
    this.editedAt = start;
  }
}
