import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { inject, type TestContext } from "vitest";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

/** Outside the repository, so that every clone and every run shares one download. */
export const modelsDir = resolve(
  process.env.TANDEM_MODELS_DIR ||
    join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tandem", "test-models"),
);

/** A new folder holding these files, removed when the run ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(inject("scratchRoot"), "case-")));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The path of public data that is kept beside the checkout. Without it the test skips, but in CI it fails. */
export function requireData(context: Pick<TestContext, "skip">, name: string): string {
  const path = join(checkout, "..", "shared", "data", name);
  if (existsSync(path)) return path;
  if (process.env.CI) throw new Error(`CI needs the data at ${path}`);
  return context.skip(`no data at ${path}`);
}
