import { execFile } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { TandemError } from "#proto/errors";
import type { IndexJob } from "#proto/indexing";
import { explainComplaint } from "./complaints.ts";
import { sealedEnvironment } from "./environment.ts";
import { refOf } from "./reach/location.ts";

/** `authorities` are certificates in PEM, trusted beside the public ones. */
export type FetchLimits = { stallSeconds: number; maxFetchBytes: number; authorities?: string };
type Remote = Pick<IndexJob, "url" | "branch" | "credentials"> & FetchLimits & { addresses: string[] };

const sizeIntervalMs = 200;
export const fetchedRef = "refs/heads/fetched";

function settingsFor({ url, addresses, credentials, stallSeconds }: Remote): [string, string][] {
  const { hostname, port, protocol } = new URL(url);
  const pinned = addresses.map((address) => (isIP(address) === 6 ? `[${address}]` : address)).join(",");
  const isName = !hostname.startsWith("[") && !isIP(hostname);
  const login = credentials && Buffer.from(`${credentials.user}:${credentials.password}`).toString("base64");
  return Object.entries({
    // A redirect leads to a host that nobody checked, with the credentials.
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1000",
    "http.lowSpeedTime": String(stallSeconds),
    // One pack as it was sent, whose size can be watched.
    "fetch.unpackLimit": "1",
    "gc.auto": "0",
    "maintenance.auto": "false",
    ...(isName && {
      "http.curloptResolve": `${hostname}:${port || (protocol === "http:" ? 80 : 443)}:${pinned}`,
    }),
    ...(login && { "http.extraHeader": `Authorization: Basic ${login}` }),
  });
}

/** Git takes one file, in place of its own. */
function trust({ authorities }: Remote, workDir: string): [string, string][] {
  if (!authorities) return [];
  const file = join(workDir, "authorities.pem");
  writeFileSync(file, [...rootCertificates, authorities].join("\n"));
  return [["http.sslCAInfo", file]];
}

function packBytes(gitDir: string): number {
  const folder = join(gitDir, "objects", "pack");
  try {
    return readdirSync(folder).reduce((total, name) => total + statSync(join(folder, name)).size, 0);
  } catch {
    // Git renames and deletes files meanwhile.
    return 0;
  }
}

/** `workDir` is an empty folder, which the caller deletes. No file in it ever holds the credentials. */
export function openRemote(remote: Remote, workDir: string) {
  const gitDir = join(workDir, "clone");
  const env = sealedEnvironment(workDir, remote.url.startsWith("https:") ? "https" : "http", [
    ...settingsFor(remote),
    ...trust(remote, workDir),
  ]);
  const ref = refOf(remote.branch);

  // With --git-dir, git looks for no repository round the folder, whose config it would obey.
  const git = (args: string[], signal?: AbortSignal): Promise<string> =>
    new Promise((resolve, reject) => {
      execFile(
        "git",
        [`--git-dir=${gitDir}`, ...args],
        { cwd: workDir, env, signal },
        (error, out, complaint) => {
          if (!error) resolve(out);
          else reject(signal?.reason ?? explainComplaint(complaint));
        },
      );
    });

  return {
    gitDir,

    /** The branch's commit, at the cost of one exchange. Undefined when there is no such branch. */
    async findCommit(signal?: AbortSignal): Promise<string | undefined> {
      const listed = await git(
        ["ls-remote", ...(remote.branch ? ["--heads"] : []), "--", remote.url, ref],
        signal,
      );
      const rows = listed.split("\n").map((row) => row.split("\t"));
      return rows.find(([, name]) => name === ref)?.[0];
    },

    /** Brings the branch's last commit alone, as `fetchedRef`. The length of `commit` tells the hash in use. */
    async fetch(commit: string): Promise<void> {
      const stop = new AbortController();
      function checkSize(): void {
        if (packBytes(gitDir) <= remote.maxFetchBytes) return;
        const limit = `${(remote.maxFetchBytes / 2 ** 20).toLocaleString("en-US")} MB`;
        stop.abort(new TandemError("body-too-large", `The branch's last commit is over ${limit} to fetch.`));
      }
      await git([
        "init",
        "--bare",
        "--template=",
        `--object-format=${commit.length > 40 ? "sha256" : "sha1"}`,
      ]);
      const options = [
        "--quiet",
        "--depth=1",
        "--no-tags",
        "--no-recurse-submodules",
        "--no-write-fetch-head",
      ];
      const timer = setInterval(checkSize, sizeIntervalMs);
      try {
        await git(["fetch", ...options, "--", remote.url, `+${ref}:${fetchedRef}`], stop.signal);
      } finally {
        clearInterval(timer);
      }
      checkSize();
      stop.signal.throwIfAborted();
    },
  };
}
