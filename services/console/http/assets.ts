import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { TandemError } from "#proto/errors";

export type Asset = { type: string; etag: string; bytes: Buffer; gzipped: Buffer };

const types: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

async function readAsset(path: string): Promise<Asset> {
  const bytes = await readFile(path);
  return {
    type: types[extname(path)] ?? "application/octet-stream",
    // Weak, because both encodings share it.
    etag: `W/"${createHash("sha256").update(bytes).digest("base64url")}"`,
    bytes,
    gzipped: await promisify(gzip)(bytes),
  };
}

/** What the build bundled, by name. A request only ever picks from this map, and never names a path on disk. */
export async function readAssets(): Promise<Map<string, Asset>> {
  const folder = join(dirname(createRequire(import.meta.url).resolve("#package.json")), "dist", "console");
  try {
    const names = await readdir(folder);
    return new Map(
      await Promise.all(names.map(async (name) => [name, await readAsset(join(folder, name))] as const)),
    );
  } catch (cause) {
    throw new TandemError("not-found", "The console has not been built. Run: npm run build", { cause });
  }
}
