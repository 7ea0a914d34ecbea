import type { Snippet } from "#proto/completion";

/** A place in a file, and what its author wrote there. Text has LF line ends. */
export type Case = {
  /** The same for the same source and seed. */
  id: string;
  /** The rest of a line, or the rest of a whole statement. */
  kind: "line" | "statement";
  prefix: string;
  suffix: string;
  target: string;
  /** The target uses a name that another file defines, and that stands nowhere in the prefix's last lines. */
  crossFile: boolean;
  /** For pass@1: the program to run is `before + answer + after`. */
  program?: { before: string; after: string } | undefined;
};

/**
 * Cases in one hole of one file, in the order that a developer would reach them. They share their suffix, which
 * starts after the hole, so the caches survive from one to the next and no target stands in an earlier prompt.
 */
export type Stretch = {
  /** The name of the repository or the public set. */
  source: string;
  path: string;
  language: string;
  /** Files of the source that the index must not show: this one, and its near copies. */
  hidden: string[];
  /** A public set's own related code. */
  snippets: Snippet[];
  cases: Case[];
};
