import { check } from "../testing/check.ts";
import { dropLinesInSuffix } from "./drop-lines-in-suffix.ts";

check(dropLinesInSuffix, {
  "drops the next line": { editor: "a = 1\n█\nb = 2\n", model: "b = 2", shown: "" },
  "counts what is typed as part of the line": { editor: "a = 1\nb █\nb = 2\n", model: "= 2", shown: "" },
  "drops trailing lines only": {
    editor: "█\n\nb();\nc();\nd();",
    model: "a();\nb();\nc();",
    shown: "a();\n",
  },
  "ignores the depth that the editor guessed": {
    editor: "if a:\n    x()\n    █\nb = 2",
    model: "b = 2",
    shown: "",
    language: "python",
  },
  "keeps a closer of another depth": {
    editor: "def f\n  if a\n    b\n  █\nend",
    model: "end",
    shown: "end",
    language: "ruby",
  },
  "keeps a line that only starts alike": { editor: "█\nb = 2", model: "b = 21", shown: "b = 21" },
});
