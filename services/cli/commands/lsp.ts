import { isIPv6 } from "node:net";
import { type Command, Option } from "commander";
import { TandemError } from "#proto/errors";
import { manifest } from "../manifest.ts";
import { addSettingFlags, clientSettingNames, type SettingFlags } from "../settings/flags.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/table.ts";

/** A server that listens on every address is reached on loopback. */
const loopbackOf: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

function localUrl({ host, port }: Settings): string {
  if (port === 0) {
    throw new TandemError("invalid-setting", "The port setting is 0, which names no server. Pass --url.");
  }
  const address = loopbackOf[host] ?? host;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

async function lsp(flags: SettingFlags): Promise<void> {
  const settings = loadSettings(flags);
  const { serveOnStandardStreams } = await import("#services/lsp/server");
  const { url = localUrl(settings), keyFile } = settings;
  // A flag wins over a variable, though they name different settings.
  const key = flags.keyFile && !flags.key ? undefined : settings.key;
  serveOnStandardStreams({ settings: { url, key, keyFile }, version: manifest.version });
}

export function addLspCommand(program: Command): void {
  const command = program
    .command("lsp")
    .description("Offer a running server's completions to an editor, as a language server")
    // Editors add these unasked. The protocol library reads the second from the command line itself.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <pid>").hideHelp());
  addSettingFlags(command, clientSettingNames).action((flags: SettingFlags) => lsp(flags));
}
