import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { delimiter } from "node:path";
import { TandemError } from "#proto/errors";

export type Environment = Record<string, string>;

let installed: { programsDir: string; release: number } | undefined;

function ask(option: string): string {
  const { error, stdout } = spawnSync("git", [option], { encoding: "utf8", timeout: 10_000 });
  if (error)
    throw new TandemError("file-unreadable", "A repository's URL needs git, which the server lacks.");
  return stdout.trim();
}

function findGit(): NonNullable<typeof installed> {
  const [, major, minor] = /(\d+)\.(\d+)/.exec(ask("--version")) ?? [];
  return { programsDir: ask("--exec-path"), release: Number(major) * 1000 + Number(minor) };
}

/**
 * All that git gets to see for a tenant: none of the server's variables, config files, credential helpers or netrc.
 * `home` is an empty folder. Settings travel here, because any user of the machine can read a process's arguments.
 */
export function sealedEnvironment(
  home: string,
  protocol: "http" | "https" | "none",
  settings: [key: string, value: string][] = [],
): Environment {
  installed ??= findGit();
  // An older one would ignore http.curloptResolve, and look the host up again.
  if (protocol !== "none" && !(installed.release >= 2037))
    throw new TandemError("invalid-setting", "Fetching needs git 2.37 or later on the server.");
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    PATH: [installed.programsDir, "/usr/local/bin", "/usr/bin", "/bin"].join(delimiter),
    HOME: home,
    LC_ALL: "C",
    GIT_EXEC_PATH: installed.programsDir,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
    GIT_TERMINAL_PROMPT: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: protocol,
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(numbered),
  };
}
