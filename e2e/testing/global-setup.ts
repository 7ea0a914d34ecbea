import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { checkout } from "../../scripts/checkout.js";
import { ensureBuilt } from "../../scripts/dist.js";

declare module "vitest" {
  interface ProvidedContext {
    scratchRoot: string;
  }
}

/** The model is not fetched here, so that tests which need none run without it. */
export default async function setUp(project: TestProject): Promise<() => void> {
  await ensureBuilt(checkout);
  const scratchRoot = mkdtempSync(join(tmpdir(), "tandem-test-"));
  project.provide("scratchRoot", scratchRoot);
  return () => rmSync(scratchRoot, { recursive: true, force: true });
}
