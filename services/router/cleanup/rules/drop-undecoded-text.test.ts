import { check } from "../testing/check.ts";
import { dropUndecodedText } from "./drop-undecoded-text.ts";

check(dropUndecodedText, {
  "drops the line with half a character": { editor: "█", model: "a();\nb('�');\nc();", shown: "a();" },
  "drops a control character's line": { editor: "█", model: "a\u0000", shown: "" },
  "keeps tabs and astral characters": { editor: "█", model: "\t'𐐀'", shown: "\t'𐐀'" },
});
