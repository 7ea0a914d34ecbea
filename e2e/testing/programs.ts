import type { TestContext } from "vitest";
import { findOrInstall, type Program } from "../../scripts/programs/find.js";

export type { Program };

/** Long enough for a first run to download a program. */
export const installTimeoutMs = 900_000;

const searches = new Map<string, Promise<string>>();

/** Its path: from the PATH, or else installed. Without it the test skips, but in CI it fails. */
export async function requireProgram(context: Pick<TestContext, "skip">, program: Program): Promise<string> {
  const key = `${program.name} ${program.condaSpec}`;
  const search = searches.get(key) ?? findOrInstall(program);
  searches.set(key, search);
  try {
    return await search;
  } catch (error) {
    if (process.env.CI) throw error;
    return context.skip((error as Error).message);
  }
}
