import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { type EditorSetup, editorSetups } from "./editor-setup.ts";

const documented = { url: "http://127.0.0.1:8080", key: "YOUR_KEY" };
const awkward = { url: 'https://example.com/a"b\\c#d', key: "k\"\\'$(x) #: \n\x7f" };
const setupOf = (id: string): EditorSetup =>
  editorSetups(awkward).find((setup) => setup.id === id) as EditorSetup;

function sectionOf({ editor, file, language, snippet, steps, tested }: EditorSetup): string {
  const list = steps.map((step) => `- ${step}`).join("\n");
  return `## ${editor}\n\nIn \`${file}\`:\n\n\`\`\`${language}\n${snippet}\n\`\`\`\n\n${list}\n\n${tested}\n`;
}

test.each(editorSetups(documented))("docs/editors.md has the lines for $editor", (setup) => {
  expect(readFileSync(new URL("../docs/editors.md", import.meta.url), "utf8")).toContain(sectionOf(setup));
});

test("without a key, only the one line that holds it is left out", () => {
  const linesOf = ({ snippet, steps }: EditorSetup): string[] => [...snippet.split("\n"), ...steps];
  const keyed = editorSetups(documented).map(linesOf);
  const keyless = editorSetups({ url: `${documented.url}/` }).map(linesOf);
  expect(keyless).toEqual(keyed.map((lines) => lines.filter((line) => !line.includes(documented.key))));
  expect(keyless.map(({ length }) => length + 1)).toEqual(keyed.map(({ length }) => length));
});

test("JSON, YAML and a shell read an awkward URL and key back", () => {
  expect(JSON.parse(setupOf("vscode").snippet)["tabby.endpoint"]).toBe(awkward.url);
  const zed = setupOf("zed");
  expect(JSON.parse(zed.snippet).edit_predictions.open_ai_compatible_api.api_url).toBe(
    `${awkward.url}/v1/completions`,
  );
  const script = `${zed.steps.at(-1)?.split("`")[1]}; printf %s "$ZED_OPEN_AI_COMPATIBLE_EDIT_PREDICTION_API_KEY"`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(awkward.key);
  expect(parseYaml(setupOf("continue").snippet).models).toMatchObject([
    { apiBase: `${awkward.url}/v1/`, apiKey: awkward.key },
  ]);
});

test.each([
  ["jetbrains", String.raw`token = "k\"\\'$(x) #: \n\u007f"`],
  ["vim", String.raw`api_key = "k\"\\'$(x) #: \n\u007f"`],
  ["neovim", String.raw`key = "k\"\\'$(x) #: \x0a\x7f"`],
])("%s has the key in its own escapes", (id, line) => {
  expect(setupOf(id).snippet).toContain(line);
});
