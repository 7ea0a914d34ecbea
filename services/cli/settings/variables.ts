import { delimiter } from "node:path";
import { TandemError } from "#proto/errors";
import { nearestName } from "./spelling.ts";
import { type Entries, type Setting, settingNames, settingTable, variableOf } from "./table.ts";

export type Variables = Record<string, string | undefined>;

const prefix = "TANDEM_";
const knownVariables = [...settingNames, "config"].map(variableOf);

/** A name far from every setting may belong to another program or version, so it does not stop this one. */
function checkSpelling(variable: string, warn: (message: string) => void): void {
  if (!variable.startsWith(prefix) || knownVariables.includes(variable)) return;
  const nearest = nearestName(
    variable.slice(prefix.length),
    knownVariables.map((known) => known.slice(prefix.length)),
  );
  if (nearest) {
    throw new TandemError(
      "invalid-setting",
      `Unknown variable ${variable}. Did you mean ${prefix}${nearest}?`,
    );
  }
  warn(`${variable} is not a setting, and is ignored.`);
}

const divide = (list: string): string[] =>
  list
    .split(delimiter)
    .map((part) => part.trim())
    .filter(Boolean);

/** An empty variable counts as not set. */
export function readVariables(
  variables: Variables,
  baseDir: string,
  warn: (message: string) => void,
): Entries {
  for (const variable of Object.keys(variables)) if (variables[variable]) checkSpelling(variable, warn);
  const entries: Entries = {};
  for (const name of settingNames) {
    const { alias, repeatable }: Setting = settingTable[name];
    for (const origin of alias ? [variableOf(name), alias] : [variableOf(name)]) {
      const text = variables[origin]?.trim();
      if (text) entries[name] ??= { text: repeatable ? divide(text) : text, origin, baseDir };
    }
  }
  return entries;
}
