import type { Snippet } from "#proto/completion";
import { limits } from "#proto/limits";
import type { Definition } from "#proto/repositories";
import { redactSecrets } from "#proto/secrets";
import type { Candidate } from "./candidate.ts";
import { fitPassage, fitSignature } from "./excerpt.ts";
import { distinctLines, shareWithin } from "./resemblance.ts";
import { prepareSnippet } from "./snippet.ts";
import { estimateTokens, headingTokens } from "./tokens.ts";

export type Room = {
  budgetTokens: number;
  /** The most for one signature, and for one passage. */
  signatureTokens: number;
  passageTokens: number;
  /** A candidate worth less is left out, however much room remains. */
  leastValue: number;
  /** The text that the prompt holds anyway. */
  known: string;
};

export type Packed = { snippets: Snippet[]; taken: Candidate[] };

type Entry = { text: string; definition?: Definition };
type Group = { path: string; entries: Entry[] };

const mostShared = 0.9;
const mostTried = 60;
const memberIndent = "    ";

function write({ path, entries }: Group): Snippet {
  const names = new Set(entries.map(({ definition }) => definition?.name));
  const lines = entries
    .toSorted((a, b) => (a.definition?.line ?? 0) - (b.definition?.line ?? 0))
    .map(({ text, definition }) =>
      definition?.container && names.has(definition.container) ? memberIndent + text : text,
    );
  return prepareSnippet({ path, text: lines.join("\n") });
}

function excerpt(
  candidate: Candidate,
  room: Room,
  leftTokens: number,
  seen: Set<string>,
): string | undefined {
  if (candidate.kind === "definition") {
    const { signature, name } = candidate.definition;
    if (shareWithin(distinctLines(signature), seen) >= mostShared) return undefined;
    return fitSignature(redactSecrets(signature), name, Math.min(leftTokens, room.signatureTokens));
  }
  const { lines, focus } = candidate;
  if (seen.has(lines[focus]?.trim() ?? "")) return undefined;
  return fitPassage(lines, focus, Math.min(leftTokens, room.passageTokens));
}

/** Takes the most valuable first. A file's definitions share one snippet, so its path is paid for once. */
export function pack(candidates: Candidate[], room: Room): Packed {
  const seen = distinctLines(room.known);
  const groups = new Map<unknown, Group>();
  const taken: Candidate[] = [];
  const defined = new Set<string>();
  let leftTokens = room.budgetTokens;

  const ranked = candidates.filter(({ value }) => value >= room.leastValue).sort((a, b) => b.value - a.value);
  for (const candidate of ranked.slice(0, mostTried)) {
    const definition = candidate.kind === "definition" ? candidate.definition : undefined;
    const { path } = candidate.kind === "definition" ? candidate.definition : candidate;
    const identity = definition && `${definition.container}.${definition.name}`;
    if (identity && defined.has(identity)) continue;
    const key = definition ? `${definition.repository}/${path}` : candidate;
    const group = groups.get(key);
    if (!group && groups.size === limits.snippets) continue;
    const framing = (group ? 1 : headingTokens(path)) + (definition?.container ? 1 : 0);
    const text = redactSecrets(excerpt(candidate, room, leftTokens - framing, seen) ?? "");
    const cost = framing + estimateTokens(text);
    const lines = distinctLines(text);
    if (lines.size === 0 || cost > leftTokens) continue;
    if (shareWithin(lines, seen) >= mostShared) continue;

    groups.set(key, { path, entries: [...(group?.entries ?? []), { text, definition }] });
    // A signature is its line less the brace that opens its body.
    for (const line of lines) seen.add(line).add(`${line} {`).add(line.replace(/ \{$/, ""));
    if (identity) defined.add(identity);
    taken.push(candidate);
    leftTokens -= cost;
  }
  return { snippets: [...groups.values()].map(write), taken };
}
