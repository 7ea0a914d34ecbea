import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { TandemError } from "#proto/errors";
import { warn } from "../terminal/output.ts";
import { readConfigFile } from "./config-file.ts";
import type { SettingFlags } from "./flags.ts";
import {
  type Entries,
  type Entry,
  flagOf,
  type Setting,
  type Settings,
  settingNames,
  settingTable,
} from "./table.ts";
import { resolvePath } from "./values.ts";
import { readVariables, type Variables } from "./variables.ts";

export type Surroundings = { variables: Variables; cwd: string; warn: (message: string) => void };

/** The XDG specification has a relative value ignored. */
function xdgFolder(value: string | undefined, underHome: string): string {
  return join(value && isAbsolute(value) ? value : join(homedir(), underHome), "tandem");
}

function findConfigFile(flags: SettingFlags, { variables, cwd }: Surroundings): string | undefined {
  const named = flags.config || variables.TANDEM_CONFIG;
  if (named) return resolvePath(named, cwd);
  const folder = xdgFolder(variables.XDG_CONFIG_HOME, ".config");
  return ["config.yaml", "config.yml", "config.json"].map((name) => join(folder, name)).find(existsSync);
}

function readFlags(flags: SettingFlags, baseDir: string): Entries {
  const entries: Entries = {};
  for (const name of settingNames) {
    const given = flags[name];
    const text = Array.isArray(given) ? given.map((part) => part.trim()) : given?.trim();
    if (text !== undefined) entries[name] = { text, origin: flagOf(name), baseDir };
  }
  return entries;
}

function readText({ kind }: Setting, text: string, { origin, baseDir }: Entry): unknown {
  const value = text ? kind.read(text, baseDir) : undefined;
  if (value !== undefined) return value;
  const given = kind.secret ? "" : `, not "${text}"`;
  const message = `${origin} must be ${kind.expected}${given}.${kind.hint?.(text) ?? ""}`;
  throw new TandemError("invalid-setting", message);
}

function readValue(setting: Setting, entry: Entry | undefined): unknown {
  const { kind, fallback, repeatable } = setting;
  const values = entry ? [entry.text].flat().map((text) => readText(setting, text, entry)) : [];
  if (repeatable) return [...new Set(values)];
  return values[0] ?? (fallback === undefined ? undefined : kind.read(fallback, ""));
}

/** Flags win over variables, and variables over the config file. */
export function loadSettings(
  flags: SettingFlags,
  surroundings: Surroundings = { variables: process.env, cwd: process.cwd(), warn },
): Settings {
  const { variables, cwd } = surroundings;
  const configFile = findConfigFile(flags, surroundings);
  const entries: Entries = {
    ...(configFile ? readConfigFile(configFile) : {}),
    ...readVariables(variables, cwd, surroundings.warn),
    ...readFlags(flags, cwd),
  };
  const settings = Object.fromEntries(
    settingNames.map((name) => [name, readValue(settingTable[name], entries[name])]),
  ) as Settings;
  settings.dataDir ??= xdgFolder(variables.XDG_DATA_HOME, ".local/share");
  settings.modelsDir ??= join(settings.dataDir, "models");
  return settings;
}
