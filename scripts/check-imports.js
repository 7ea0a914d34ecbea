import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout, listSources } from "./checkout.js";
import { findViolations } from "./import-rule.js";

const root = process.argv[2] ?? checkout;
const violations = listSources(root)
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => findViolations(file, readFileSync(join(root, file), "utf8")));

for (const violation of violations) console.error(violation);
if (violations.length > 0) process.exitCode = 1;
