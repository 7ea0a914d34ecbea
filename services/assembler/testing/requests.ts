import type { AssembleRequest } from "#proto/assembler";
import { localCaller } from "#proto/caller";
import type { Index } from "#proto/repositories";
import { createAssembler } from "../assembler.ts";

export const never = new AbortController().signal;

export const assemblerOf = (index: Index) => createAssembler({ indexes: { of: () => index } });

/** A request from the editor's text, with the cursor drawn as █. */
export function requestAt(editor: string, rest: Partial<AssembleRequest> = {}): AssembleRequest {
  const [prefix = "", suffix = ""] = editor.split("█");
  const defaults = { language: "unknown", snippets: [], recentEdits: [], retrieval: true, budgetTokens: 160 };
  return { caller: localCaller, prefix, suffix, ...defaults, ...rest };
}
