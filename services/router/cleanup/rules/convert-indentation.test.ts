import { check } from "../testing/check.ts";
import { convertIndentation } from "./convert-indentation.ts";

check(convertIndentation, {
  "turns four spaces into a tab": {
    editor: "func f() {\n\t█",
    model: "if a {\n        b()\n    }",
    shown: "if a {\n\t\tb()\n\t}",
    language: "go",
  },
  "turns two spaces into a tab": {
    editor: "func f() {\n\t█",
    model: "if a {\n    b()\n  }",
    shown: "if a {\n\t\tb()\n\t}",
    language: "go",
  },
  "turns tabs into the file's width": {
    editor: "f(() => {\n  █",
    model: "if (a) {\n\t\tb();\n\t}",
    shown: "if (a) {\n    b();\n  }",
  },
  "leaves the inside of a string": {
    editor: "func f() {\n\t█",
    model: "s := `\n    text`",
    shown: "s := `\n    text`",
    language: "go",
  },
  "leaves a file that shows no style": {
    editor: "█",
    model: "if (a) {\n\tb();\n}",
    shown: "if (a) {\n\tb();\n}",
  },
});
