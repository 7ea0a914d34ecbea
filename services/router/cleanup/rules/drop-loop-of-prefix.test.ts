import { check } from "../testing/check.ts";
import { dropLoopOfPrefix } from "./drop-loop-of-prefix.ts";

check(dropLoopOfPrefix, {
  "refuses a third copy of a line": { editor: "save(x);\nsave(x);\n█", model: "save(x);", shown: "" },
  "refuses it from the end of the second": { editor: "save(x);\nsave(x);█", model: "\nsave(x);", shown: "" },
  "refuses a third copy of a group": { editor: "a();\nb();\na();\nb();\n█", model: "a();", shown: "" },
  "allows a second copy": { editor: "next();\n█", model: "next();", shown: "next();" },
  "allows what the user has started to type": {
    editor: "save(x);\nsave(x);\nsa█",
    model: "ve(x);",
    shown: "ve(x);",
  },
});
