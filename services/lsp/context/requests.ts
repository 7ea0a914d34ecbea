import type { Clock } from "#proto/clock";
import type { CompletionRequest, Snippet } from "#proto/completion";
import { findLanguage } from "#proto/languages/language";
import { limits } from "#proto/limits";
import type { Document } from "../documents/document.ts";
import type { Documents } from "../documents/documents.ts";
import type { Notebooks } from "../documents/notebooks.ts";
import { type Chunk, chunksOf, type OpenFile, rankSnippets } from "./ranking.ts";
import { joinCells, windowAfter, windowBefore } from "./window.ts";
import type { Location, Workspace } from "./workspace.ts";

export type Editor = { documents: Documents; notebooks: Notebooks; workspace: Workspace };

/** Offsets in a document, and text that is to be taken as standing between them. */
export type Place = { document: Document; start: number; end: number; assumed: string; manual: boolean };

type Neighbour = { document: Document; path: string };
/** `sources` are the neighbours' revisions, each of which a change replaces. */
type Pin = { snippets: Snippet[]; sources: Set<AbortSignal>; line: number; usedAtMs: number };

const searchedFiles = 12;
/** The server keeps a prompt's snippets over the same distance and the same pause. */
const pinLines = 24;
const pinIdleMs = 5_000;

/** Turns a place in the editor into a request for the server. */
export class Requests {
  readonly #editor: Editor;
  readonly #clock: Clock;
  readonly #pins = new WeakMap<Document, Pin>();
  /** By revision, so that a file is cut up once for each change at most. */
  readonly #chunks = new WeakMap<AbortSignal, Chunk[]>();

  constructor(editor: Editor, clock: Clock) {
    this.#editor = editor;
    this.#clock = clock;
  }

  /** Undefined for a secret file, whose text never leaves this process. */
  async at(place: Place): Promise<CompletionRequest | undefined> {
    const { document, start, end, assumed, manual } = place;
    const { notebooks, workspace } = this.#editor;
    const cell = notebooks.placeOf(document);
    const location = workspace.locate(cell?.notebookUri ?? document.uri);
    if (location.secret) return undefined;
    const earlier = cell?.earlier.map(({ text }) => text);
    const above = earlier ? joinCells(earlier, document.text) : "";
    const prefix = windowBefore(above + document.text.slice(0, start) + assumed);
    const snippets = this.#snippetsFor(place, prefix, location);
    return {
      prefix,
      suffix: windowAfter(document.text.slice(end)),
      path: location.path?.slice(-limits.pathChars),
      language: document.language?.slice(0, 100) || undefined,
      snippets: snippets.length > 0 ? snippets : undefined,
      trigger: manual ? "manual" : "typing",
      repository: await workspace.repositoryOf(location),
    };
  }

  /** The same snippets while the developer types on: they stand first in the prompt, so a change costs its cache. */
  #snippetsFor({ document, start, manual }: Place, prefix: string, location: Location): Snippet[] {
    const neighbours = this.#neighboursOf(document, location);
    const { line } = document.positionAt(start);
    const nowMs = this.#clock.now();
    const pin = this.#pins.get(document);
    const holds =
      pin !== undefined &&
      !manual &&
      Math.abs(line - pin.line) <= pinLines &&
      nowMs - pin.usedAtMs < pinIdleMs &&
      pin.sources.size === neighbours.length &&
      neighbours.every((neighbour) => pin.sources.has(neighbour.document.outdated));
    const language = findLanguage(document.language, location.path);
    const toFile = ({ document: other, path }: Neighbour): OpenFile => ({
      path,
      chunks: this.#chunksOf(other),
      sameLanguage: findLanguage(other.language, path) === language,
    });
    const snippets = holds ? pin.snippets : rankSnippets(prefix, neighbours.map(toFile));
    const sources = new Set(neighbours.map((neighbour) => neighbour.document.outdated));
    this.#pins.set(document, { snippets, sources, line, usedAtMs: nowMs });
    return snippets;
  }

  #chunksOf(document: Document): Chunk[] {
    const chunks = this.#chunks.get(document.outdated) ?? chunksOf(document);
    this.#chunks.set(document.outdated, chunks);
    return chunks;
  }

  /**
   * Open files of the same project, since another may be one that this server should not see. A buffer with no
   * path is left out, because nothing can tell whether it is secret or excluded.
   */
  #neighboursOf(document: Document, { root, path: ownPath }: Location): Neighbour[] {
    const { documents, notebooks, workspace } = this.#editor;
    const neighbours: Neighbour[] = [];
    for (const other of documents.mostRecentFirst()) {
      if (neighbours.length === searchedFiles) break;
      if (other === document || notebooks.placeOf(other)) continue;
      const { path, root: otherRoot, secret } = workspace.locate(other.uri);
      if (secret || !path || path === ownPath || path.length > limits.pathChars) continue;
      if (otherRoot === root) neighbours.push({ document: other, path });
    }
    return neighbours;
  }
}
