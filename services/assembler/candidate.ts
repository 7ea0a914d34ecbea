import type { Definition } from "#proto/repositories";

/** Something that could go in the prompt. `value` is roughly the chance that the coming code draws on it. */
export type Candidate = { value: number } & (
  | { kind: "definition"; definition: Definition; typed?: boolean }
  /** `focus` is the line that stands where the cursor's does. The others give way first. */
  | { kind: "passage"; path: string; lines: string[]; focus: number }
);

export type DefinitionCandidate = Extract<Candidate, { kind: "definition" }>;

export type Passage = Extract<Candidate, { kind: "passage" }>;

export const offer = (definition: Definition, value: number): DefinitionCandidate => ({
  kind: "definition",
  definition,
  value,
});
