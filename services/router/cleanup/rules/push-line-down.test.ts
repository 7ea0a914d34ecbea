import { check } from "../testing/check.ts";
import { pushLineDown } from "./push-line-down.ts";

check(pushLineDown, {
  "keeps the line's indentation": { editor: "{\n  █b();", model: "a();", shown: "a();\n  " },
  "ends a line in the first column": {
    editor: "def f():\n█    return a",
    model: "    a = 1\n\n",
    shown: "    a = 1\n",
    language: "python",
  },
  "puts a word in front when the model rewrote the line": {
    editor: "{\n  █load();",
    model: "await load();",
    shown: "await ",
    sawSuffix: false,
  },
  "puts a word in front when the model ended there": {
    editor: "{\n  █load();",
    model: "await ",
    shown: "await ",
    ends: "in-line",
  },
});
