import type { Script } from "#services/planner/load/keystrokes";

export type Options = Record<"seconds" | "rate" | "requests", number> & {
  keystrokes?: number;
  /** A folder for CPU profiles. */
  profile?: string;
  verbose?: boolean;
  scripts: Script[];
  signal: AbortSignal;
};

export type Verdict = { target: string; found: string; met: boolean };

export type Part = (options: Options) => Promise<{ paragraphs: string[]; targets: Verdict[] }>;
