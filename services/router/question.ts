import type { CompletionRequest, Snippet } from "#proto/completion";
import type { Handoff } from "#proto/pool";
import type { RouterRequest } from "#proto/router";
import type { Cursor } from "./cursor/cursor.ts";
import type { Document } from "./documents/documents.ts";

/** A request that needs a model, with what the document's history says about it. */
export type Question = {
  request: RouterRequest;
  cursor: Cursor;
  document: Document;
  /** The cursor is near enough to where the last request left it that the pinned snippets stay. */
  keystroke: boolean;
  arrivedMs: number;
  /** The last model answer for this place, and what was typed since. Absent after a jump or a backspace. */
  earlier?: { handoff: Handoff; confidence: number | null; withheld: boolean } | undefined;
  /** The developer has just typed against a suggestion or refused it, for the first time in this statement. */
  rejected: boolean;
  /** What would have to be inserted at the cursor to arrive at a suggestion that was refused. */
  refused: string[];
  recentEdits: Snippet[];
};

/** No developer is behind such a request, so it says nothing of the last suggestion and gets no part of it. */
export const isEvaluation = ({ overrides }: CompletionRequest): boolean =>
  overrides?.tier !== undefined || overrides?.outputTokens !== undefined;
