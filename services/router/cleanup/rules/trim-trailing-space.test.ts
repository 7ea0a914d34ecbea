import { check } from "../testing/check.ts";
import { trimTrailingSpace } from "./trim-trailing-space.ts";

check(trimTrailingSpace, {
  "drops blank lines at the end": { editor: "█", model: "a();\n\n  ", shown: "a();" },
  "drops a space that follows the cursor": { editor: "{ id: █ }", model: "user.id ", shown: "user.id" },
  "keeps a space before a word": { editor: "x = █load();", model: "await ", shown: "await " },
  "leaves a closer its own line": { editor: "if (a) {█}", model: "\n  go();\n", shown: "\n  go();\n" },
});
