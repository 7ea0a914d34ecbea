import type { Command } from "commander";
import { ErrorReply, TandemError } from "#proto/errors";
import { adminPath } from "#services/control/http/app";
import type { AdminMethod, AdminReply, AdminRequest } from "#services/control/http/in-process";
import { addSettingFlags, type SettingFlags, storeSettingNames } from "../settings/flags.ts";
import { loadSettings } from "../settings/load.ts";
import { connectRemotely } from "./remote.ts";

export type AdminFlags = SettingFlags & { url?: string | undefined; json?: boolean | undefined };

/**
 * `path` is under /tandem/v1/admin, with its query. A body is sent as JSON, or as CSV if it is bytes.
 * The result is the reply's JSON, or its text if it is CSV. A refusal is thrown as a `TandemError`.
 */
export type AdminCall = <Reply = unknown>(
  method: AdminMethod,
  path: string,
  body?: unknown,
) => Promise<Reply>;

export type Connection = { send(request: AdminRequest): Promise<AdminReply>; close(): Promise<void> };

export function addAdminFlags(command: Command): Command {
  command.option("--url <url>", "A server to ask, with the admin key (default: open the database directly)");
  return addSettingFlags(command, ["adminKey", ...storeSettingNames]);
}

function encode(body: unknown): Pick<AdminRequest, "type" | "body"> {
  if (body === undefined) return {};
  if (body instanceof Uint8Array) return { type: "text/csv", body };
  return { type: "application/json", body: Buffer.from(JSON.stringify(body)) };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function decode({ status, type, text }: AdminReply, server: string): unknown {
  if (status < 300 && type.startsWith("text/csv")) return text;
  const reply = parseJson(text);
  if (status < 300 && reply !== undefined) return reply;
  const refusal = ErrorReply.safeParse(reply).data?.error;
  if (refusal) throw new TandemError(refusal.code, refusal.message);
  throw new TandemError(
    "peer-unavailable",
    `${server} answered ${status}, and not as Tandem's admin API does.`,
  );
}

export async function withAdminClient<Result>(
  flags: AdminFlags,
  work: (call: AdminCall) => Promise<Result>,
): Promise<Result> {
  const settings = loadSettings(flags);
  const connection =
    flags.url === undefined
      ? await (await import("./local.ts")).connectLocally(settings)
      : connectRemotely(flags.url, settings.adminKey);
  try {
    return await work(async <Reply>(method: AdminMethod, path: string, body?: unknown) => {
      const reply = await connection.send({ method, url: adminPath + path, ...encode(body) });
      return decode(reply, flags.url ?? "The database") as Reply;
    });
  } finally {
    await connection.close();
  }
}
