import { expect, test } from "vitest";
import { checkDefaults, knownDefaults } from "./structs.ts";

test("a library whose parameter struct has shifted is refused by the field's name", () => {
  const shifted = { ...knownDefaults.context, flash_attn_type: 0 };
  expect(() => checkDefaults(shifted, knownDefaults.context)).toThrow(
    "flash_attn_type defaults to 0, not -1",
  );
});
