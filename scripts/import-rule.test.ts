import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout, scratchFolder } from "../e2e/testing/folders.ts";
import { findViolations } from "./import-rule.js";

const sibling = "a service imports only proto and its own files";

test.each([
  ["proto/a.ts", 'import { readFile } from "node:fs";', "proto imports only zod"],
  ["proto/a.ts", 'import type { A } from "../services/pool/a.ts";', "proto imports only zod"],
  ["services/router/a.ts", 'import { a } from "../pool/a.ts";', sibling],
  ["services/router/http/a.ts", 'export * from "../../assembler/a.ts";', sibling],
  ["services/router/a.ts", 'export { a } from "#services/pool/a";', sibling],
  ["services/router/a.ts", 'type A = import("../cli/a.ts").A;', sibling],
  ["services/pool/a.ts", 'await import("../../infra/nats.ts");', sibling],
  ["services/cli/a.ts", 'import "../pool/testing/engine.ts";', "may not import tests"],
  ["services/pool/a.ts", 'import koffi from "koffi";', "belongs in services/pool/engines/llama/"],
  [
    "services/cli/a.ts",
    'createRequire(import.meta.url)("koffi");',
    "belongs in services/pool/engines/llama/",
  ],
  ["services/cli/a.ts", 'import Fastify from "fastify";', "belongs in services/router/http/"],
  ["services/router/a.ts", 'await import("web-tree-sitter");', "belongs in services/router/syntax/"],
  ["services/pool/a.ts", "const home = process.env.HOME;", "reads the environment"],
  ["services/pool/a.ts", "const { env } = process;", "reads the environment"],
  ["services/pool/a.ts", 'import { env } from "node:process";', "reads the environment"],
])("%s may not hold: %s", (file, source, problem) => {
  expect(findViolations(file, source)).toEqual([expect.stringContaining(problem)]);
});

test.each([
  ["proto/a.ts", 'import { z } from "zod"; import "./b.ts";'],
  ["services/pool/models/a.ts", 'import "#proto/errors"; import "../options.ts"; import "node:fs";'],
  ["services/pool/engines/llama/a.ts", 'import koffi from "koffi";'],
  ["services/router/dialects/a.ts", 'import type { FastifyReply } from "fastify";'],
  ["services/cli/a.ts", 'import "#services/pool/a"; process.env.HOME;'],
  ["services/pool/a.ts", "// process.env\nconst example = 'import \"koffi\"';"],
])("%s may hold: %s", (file, source) => {
  expect(findViolations(file, source)).toEqual([]);
});

test("the check fails with the file and line, and leaves tests alone", () => {
  const source = '\nimport "../pool/pool.ts";\n';
  const root = scratchFolder({ "services/router/a.ts": source, "services/router/a.test.ts": source });
  const check = spawnSync(process.execPath, [join(checkout, "scripts/check-imports.js"), root], {
    encoding: "utf8",
  });
  expect(check).toMatchObject({
    status: 1,
    stderr: `services/router/a.ts:2: imports ../pool/pool.ts, but ${sibling}\n`,
  });
});
