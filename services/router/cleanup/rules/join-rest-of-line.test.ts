import { check } from "../testing/check.ts";
import { joinRestOfLine } from "./join-rest-of-line.ts";

check(joinRestOfLine, {
  "drops a rewritten rest": { editor: "x = █ + 1;", model: "count + 1;", shown: "count ", sawSuffix: false },
  "stops where a long rest starts": {
    editor: "run(█options.timeout);",
    model: "task, options.timeout, 3);",
    shown: "task, ",
    sawSuffix: false,
  },
  "meets the rest at its separator": {
    editor: "run(█, 10);",
    model: "f(a, b), 20);",
    shown: "f(a, b)",
    sawSuffix: false,
  },
  "meets the rest at its first word": {
    editor: "const x = █load(a);",
    model: "await load(b);",
    shown: "await ",
    sawSuffix: false,
  },
  "puts an expression before an operator": {
    editor: "x = █ * 2;",
    model: "width;",
    shown: "width",
    sawSuffix: false,
  },
  "shows nothing before a word that it never reaches": {
    editor: "run(█b);",
    model: "a);",
    shown: "",
    sawSuffix: false,
  },
  "does not meet inside a word": { editor: "run(█id);", model: "valid, 2);", shown: "", sawSuffix: false },
  "trusts a model that saw the rest": { editor: "run(█b);", model: "a, ", shown: "a, ", ends: "in-line" },
});
