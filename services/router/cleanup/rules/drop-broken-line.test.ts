import { loadedSyntax } from "../../syntax/testing/editor.ts";
import { check } from "../testing/check.ts";
import { dropBrokenLine } from "./drop-broken-line.ts";

const syntax = await loadedSyntax("typescript");

check(dropBrokenLine, {
  "drops what does not parse with the rest": {
    editor: "const a = █ + 1;",
    model: "b c",
    shown: "",
    sawSuffix: false,
    syntax,
  },
  "keeps what does": { editor: "const a = █ + 1;", model: "b.c", shown: "b.c", sawSuffix: false, syntax },
  "has no opinion of a member whose class is out of sight": {
    editor: "  a = 1;\n  b█ = 2;",
    model: "?: number",
    shown: "?: number",
    sawSuffix: false,
    syntax,
  },
  "has no opinion of a line that was broken anyway": {
    editor: "const = █ + 1 1;",
    model: "b c",
    shown: "b c",
    sawSuffix: false,
    syntax,
  },
});
