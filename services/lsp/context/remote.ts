import { execFile } from "node:child_process";

const timeoutMs = 2_000;

/** A remote's URL may hold credentials, before its host or in its query. */
export function withoutCredentials(url: string): string {
  return url.replace(/^([a-z][\w+.-]*:\/\/)?.*@/is, "$1").replace(/[?#].*/s, "");
}

/** The URL of a checkout's `origin`, or of its first remote. Undefined with no remote, or no git. */
export function readRemote(checkout: string): Promise<string | undefined> {
  const args = ["-C", checkout, "config", "--get-regexp", "^remote\\..*\\.url$"];
  return new Promise((resolve) => {
    execFile("git", args, { timeout: timeoutMs, windowsHide: true }, (_error, output) => {
      const url = (/^remote\.origin\.url (.+)$/m.exec(output) ?? /^\S+ (.+)$/m.exec(output))?.[1];
      resolve(url && withoutCredentials(url));
    });
  });
}
