import type { Site } from "../syntax/site.ts";
import type { Syntax } from "../syntax/syntax.ts";

export type Setting = {
  site: Site;
  /** False when the model was not shown what follows the cursor, and so wrote its own version of it. */
  sawSuffix: boolean;
  /** `with-line`: the model broke the line after the text. `cut-short`: it ran out of tokens or time. */
  ends: "with-line" | "in-line" | "cut-short";
  syntax?: Syntax;
};

/** One step of clean-up. It returns the text to go on with, which is blank when nothing is worth showing. */
export type Rule = (text: string, setting: Setting) => string;
