import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { flagOf, type Setting, type SettingName, settingNames, settingTable, variableOf } from "./table.ts";

function rowOf(name: SettingName): string {
  const { description, fallback, otherwise = "", alias }: Setting = settingTable[name];
  const variables = [variableOf(name), ...(alias ? [alias] : [])].map((variable) => `\`${variable}\``);
  const cells = [
    `\`${name}\``,
    `\`${flagOf(name)}\``,
    variables.join(", "),
    fallback ? `\`${fallback}\`` : otherwise,
    description,
  ];
  return `| ${cells.join(" | ")} |`;
}

test("docs/configuration.md lists exactly the settings of the table", () => {
  const page = readFileSync(new URL("../../../docs/configuration.md", import.meta.url), "utf8");
  expect(page.match(/^\| `\w+` \| `--.*$/gm)).toEqual(settingNames.map(rowOf));
});
