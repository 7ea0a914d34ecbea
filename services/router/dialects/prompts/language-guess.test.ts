import { expect, test } from "vitest";
import { guessLanguage } from "./language-guess.ts";

const python = "from os import path\ndef size(name):\n    ";

test.each([
  ["python", python],
  ["shellscript", "#!/usr/bin/env bash\n"],
  ["php", "<?php\n"],
  ["go", "type Box struct {\n}\nfunc (b *Box) Open() error {\n"],
  ["rust", "use std::io;\nfn main() {\n    let mut line = "],
  ["java", "package com.example;\nimport java.util.List;\n"],
  ["csharp", "using System;\nclass A {\n  public int N { get; set; }\n"],
  ["javascript", 'const fs = require("fs");\nfunction size(name) {\n'],
  ["typescript", 'import fs from "fs";\nfunction size(name: string) {\n'],
  [undefined, "def size(name):\n"],
  [undefined, `# Usage\n\`\`\`python\n${python}`],
  [undefined, `${python}\nconsole.log(1)\nconsole.log(2)\n`],
  [undefined, "x = 1\ny = "],
])("%s is the guess for %j", (language, text) => {
  expect(guessLanguage(text, "")).toBe(language);
});
