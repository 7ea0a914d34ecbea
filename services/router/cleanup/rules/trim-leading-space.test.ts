import { check } from "../testing/check.ts";
import { trimLeadingSpace } from "./trim-leading-space.ts";

check(trimLeadingSpace, {
  "drops spaces after a tab": {
    editor: "def f():\n\t█",
    model: "   return 1",
    shown: "return 1",
    language: "python",
  },
  "drops indentation that is there already": {
    editor: "def f():\n    █",
    model: "    return 1",
    shown: "return 1",
    language: "python",
  },
  "moves a block that is too deep as a whole": {
    editor: "def f():\n    █",
    model: "    if a:\n            b()\n        c()",
    shown: "if a:\n        b()\n    c()",
    language: "python",
  },
  "leaves later lines that are at the right depth": {
    editor: "def f():\n    █",
    model: "    if a:\n        b()",
    shown: "if a:\n        b()",
    language: "python",
  },
  "completes indentation that is too shallow": {
    editor: "def f():\n    if a:\n    █",
    model: "    return 1",
    shown: "    return 1",
    language: "python",
  },
  "keeps indentation in the first column": {
    editor: "def f():\n█",
    model: "    return 1",
    shown: "    return 1",
    language: "python",
  },
  "lets a chained call go deeper": { editor: "{\n  items\n  █", model: "  .map(f)", shown: "  .map(f)" },
  "lets an argument line up": { editor: "{\n  run(a,\n  █", model: "    b)", shown: "    b)" },
  "takes the style from the cursor in a new file": {
    editor: "function f() {\n  █\n}",
    model: "  go();",
    shown: "go();",
  },
  "drops a doubled space": { editor: "x = █", model: " 1", shown: "1" },
  "keeps the gap before a comment": {
    editor: "x = 1 █",
    model: " # one",
    shown: " # one",
    language: "python",
  },
  "keeps space in a string": { editor: "x = 'a █", model: " b'", shown: " b'" },
});
