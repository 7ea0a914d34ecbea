import { expect, test } from "vitest";
import { infillFields } from "./llama-requests.ts";

test.each([
  ["a\n  go(█)\nb", "  go("],
  ["a\n  █go()\nb", "  "],
  ["a\n  █\nb", ""],
])("like llama.vim, sends %j with the prompt %j", (editor, prompt) => {
  const [prefix = "", suffix = ""] = editor.split("█");
  expect(infillFields({ prefix, suffix })).toEqual({ input_prefix: "a\n", prompt, input_suffix: suffix });
});
