import { execFile } from "node:child_process";
import { access, constants, readdir, readFile, realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { promisify } from "node:util";

/** What finding a GPU asks of the machine. A question that fails has the empty answer. */
export type Host = {
  /** As in `linux-x64`. */
  platform: string;
  run(command: string, args: string[]): Promise<string>;
  read(path: string): Promise<string>;
  list(folder: string): Promise<string[]>;
  target(link: string): Promise<string>;
  canOpen(device: string): Promise<boolean>;
  canLoad(libraries: string[]): Promise<boolean>;
};

async function run(command: string, args: string[]): Promise<string> {
  try {
    // On Windows npm is a batch file, which only a shell starts.
    const shell = process.platform === "win32" && command === "npm";
    return (
      await promisify(execFile)(command, args, { timeout: 20_000, windowsHide: true, shell })
    ).stdout.trim();
  } catch {
    return "";
  }
}

export const thisHost: Host = {
  platform: `${process.platform}-${process.arch}`,
  run,
  read: (path) =>
    readFile(path, "utf8").then(
      (text) => text.trim(),
      () => "",
    ),
  list: (folder) => readdir(folder).catch(() => []),
  target: (link) => realpath(link).catch(() => ""),
  canOpen: (device) =>
    access(device, constants.R_OK | constants.W_OK).then(
      () => true,
      () => false,
    ),
  // The system's loader is the only authority on its search path, and cuBLAS is too large to load in the server.
  async canLoad(libraries) {
    const script =
      "const [, koffi, ...names] = process.argv; names.every((name) => require(koffi).load(name))";
    const koffi = createRequire(import.meta.url).resolve("koffi");
    return (await run(process.execPath, ["--print", script, koffi, ...libraries])) === "true";
  },
};
