import { createRequire } from "node:module";
import { dirname } from "node:path";
import stripJsonComments from "strip-json-comments";
import { TandemError } from "#proto/errors";
import { readTextFile } from "../text-file.ts";
import { suggest } from "./spelling.ts";
import { type Entries, isRepeatable, type SettingName, settingNames } from "./table.ts";

const formatVersion = 1;

function refuse(path: string, problem: string, cause?: unknown): never {
  throw new TandemError("invalid-setting", `${path}: ${problem}`, { cause });
}

/** Every scalar stays text, as in a flag. JSON, less any comments, is read as the YAML that it also is. */
function parseDocuments(path: string): unknown[] {
  // Text pasted from a web page has no-break spaces, which look right and which YAML does not take for spaces.
  const saved = readTextFile(path)
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=^|:)\u00a0+/gm, (gap) => " ".repeat(gap.length));
  const text = /^\s*(\/[/*]|\{\s*["/}])/.test(saved) ? stripJsonComments(saved) : saved;
  // Loaded only when there is a file to read.
  const yaml: typeof import("yaml") = createRequire(import.meta.url)("yaml");
  const documents = yaml.parseAllDocuments(text, { schema: "failsafe", customTags: ["null"], merge: true });
  try {
    return documents.map((document) => {
      if (document.errors[0]) throw document.errors[0];
      return document.toJS();
    });
  } catch (cause) {
    // The later lines quote the file, which may hold a token.
    const [problem = ""] = (cause as Error).message.split("\n");
    return refuse(path, `not valid YAML or JSON. ${problem.replace(/:$/, ".")}`, cause);
  }
}

function checkVersion(path: string, version: unknown): void {
  if (version === undefined || version === null || Number(version) === formatVersion) return;
  if (Number(version) > formatVersion) {
    refuse(path, `version ${version} is newer than this Tandem reads (${formatVersion}). Upgrade Tandem.`);
  }
  refuse(path, `version must be ${formatVersion}, not ${JSON.stringify(version)}.`);
}

function readText(path: string, name: SettingName, value: unknown): string | string[] {
  const repeatable = isRepeatable(name);
  const listed = Array.isArray(value) && (repeatable || name === "fimTokens");
  const parts: unknown[] = listed ? value : [value ?? ""];
  if (!parts.every((part) => typeof part === "string")) {
    refuse(path, `${name} must be a single value${repeatable ? " or a list of them" : ""}.`);
  }
  return listed && repeatable ? parts.map((part) => part.trim()) : parts.join(",").trim();
}

/** Paths in the file start from its own folder. A key with no value counts as not set. */
export function readConfigFile(path: string): Entries {
  const [content = {}, ...others] = parseDocuments(path).filter(
    (document) => document !== null && document !== "",
  );
  if (others.length > 0) refuse(path, "it holds several YAML documents. Keep one.");
  if (typeof content !== "object" || Array.isArray(content)) {
    refuse(path, 'expected settings by name, such as "port: 8080".');
  }
  const { version, ...values } = content as Record<string, unknown>;
  checkVersion(path, version);

  const entries: Entries = {};
  for (const [key, value] of Object.entries(values)) {
    if (!settingNames.includes(key as SettingName)) {
      const hint =
        suggest(key, [...settingNames, "version"]) || ` The settings are ${settingNames.join(", ")}.`;
      refuse(path, `unknown setting "${key}".${hint}`);
    }
    const text = readText(path, key as SettingName, value);
    if (text !== "")
      entries[key as SettingName] = { text, origin: `${key} in ${path}`, baseDir: dirname(path) };
  }
  return entries;
}
