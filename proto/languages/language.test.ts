import { expect, it } from "vitest";
import { findLanguage } from "./language.ts";

it.each([
  ["typescriptreact", undefined, "typescriptreact", "//"],
  ["C#", undefined, "csharp", "//"],
  ["Shell Script", undefined, "shellscript", "#"],
  ["TypeScript", "App.tsx", "typescriptreact", "//"],
  ["sh", undefined, "shellscript", "#"],
  ["javascript.jsx", undefined, "javascript", "//"],
  ["lua", "a.py", "lua", "--"],
  ["plaintext", "a.go", "go", "//"],
  [undefined, "C:\\src.d\\Main.JAVA", "java", "//"],
  [undefined, "src/c#/a.rs", "rust", "//"],
  [undefined, "docker/Dockerfile", "dockerfile", "#"],
  [undefined, "vscode-notebook-cell:/a/sales.ipynb#W1sZmlsZQ%3D%3D", "python", "#"],
  [undefined, "notes.txt", "plaintext", undefined],
  ["constructor", "a.xyz", "unknown", undefined],
])("takes %s at %s for %s", (editorId, path, id, lineComment) => {
  const language = findLanguage(editorId, path);
  expect([language.id, language.lineComment]).toEqual([id, lineComment]);
});
