import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, scratchFolder } from "../e2e/testing/folders.ts";
import { findMissingPackages } from "./dependencies.js";

test("absent and outdated packages are missing, but not another platform's, nor dev ones unless wanted", () => {
  const packages = {
    "": { version: "0.1.0" },
    "node_modules/current": { version: "1.0.0" },
    "node_modules/outdated": { version: "2.0.0" },
    "node_modules/absent": { version: "1.0.0" },
    "node_modules/other-platform": { version: "1.0.0", optional: true },
    "node_modules/compiler": { version: "1.0.0", dev: true },
  };
  const root = scratchFolder({
    "package-lock.json": JSON.stringify({ packages }),
    "node_modules/current/package.json": '{"version": "1.0.0"}',
    "node_modules/outdated/package.json": '{"version": "1.0.0"}',
  });
  const needed = ["node_modules/outdated", "node_modules/absent"];
  expect(findMissingPackages(root, { dev: false })).toEqual(needed);
  expect(findMissingPackages(root, { dev: true })).toEqual([...needed, "node_modules/compiler"]);
});

test("the lock file names no registry, so that it installs from any mirror", () => {
  expect(readFileSync(join(checkout, "package-lock.json"), "utf8").match(/"resolved":.*/g)).toBeNull();
});
