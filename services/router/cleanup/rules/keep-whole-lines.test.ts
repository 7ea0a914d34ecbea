import { check } from "../testing/check.ts";
import { keepWholeLines } from "./keep-whole-lines.ts";

check(keepWholeLines, {
  "drops the unfinished line": {
    editor: "def f():\n    █",
    model: "a = 1\n    b = g(a,",
    shown: "a = 1",
    ends: "cut-short",
    language: "python",
  },
  "shows nothing of half a line": { editor: "x = █", model: "g(a,", shown: "", ends: "cut-short" },
  "goes back to before an unclosed block": {
    editor: "{\n  █",
    model: "a();\n  if (b) {\n    c();\n    d",
    shown: "a();",
    ends: "cut-short",
  },
  "goes back to before a header with no body": {
    editor: "def f():\n    █",
    model: "a = 1\n    for b in a:\n        c",
    shown: "a = 1",
    ends: "cut-short",
    language: "python",
  },
  "keeps whole lines when no statement is whole": {
    editor: "{\n  █",
    model: "if (b) {\n    c();\n    d",
    shown: "if (b) {\n    c();",
    ends: "cut-short",
  },
  "keeps whole words of a string that is closed after the cursor": {
    editor: 'fetch("https:█")',
    model: "//a.org/users/jo",
    shown: "//a.org/users",
    ends: "cut-short",
  },
  "keeps what reached the closer after the cursor": {
    editor: "run(█)",
    model: "a, b).then(c, ",
    shown: "a, b",
    ends: "cut-short",
  },
  "shows nothing of half an argument list": {
    editor: "run(█)",
    model: "a, b.",
    shown: "",
    ends: "cut-short",
  },
  "leaves a finished answer alone": { editor: "x = █", model: "g(a,", shown: "g(a," },
});
