import { check } from "../testing/check.ts";
import { dropClosingLines } from "./drop-closing-lines.ts";

check(dropClosingLines, {
  "drops a brace that is below": { editor: "if (a) {\n  █\n}", model: "go();\n}", shown: "go();\n" },
  "drops it from the same line": { editor: "if (a) {\n  █\n}", model: "go(); }", shown: "go();" },
  "keeps a brace that is missing": {
    editor: "{\n  if (a) {\n    █\n}",
    model: "go();\n  }",
    shown: "go();\n  }",
  },
  "keeps the answer's own brace": {
    editor: "if (a) {\n  █\n}",
    model: "if (b) {\n  }",
    shown: "if (b) {\n  }",
  },
  "goes through else": {
    editor: "if (a) {\n  █\n}",
    model: "go();\n} else {\n  stop();\n}",
    shown: "go();\n} else {\n  stop();\n",
  },
  "drops a bracket that closes a list below": { editor: "run(\n  █\n);", model: "a, b);", shown: "a, b" },
  "keeps the bracket of an inner list": {
    editor: "run(a, (█\n  go();\n});",
    model: "b) => {",
    shown: "b) => {",
  },
});
