import { join } from "node:path";
import { checkout, run } from "./checkout.js";
import { ensureInstalled } from "./dependencies.js";

await ensureInstalled(checkout, { dev: true });

// The build is in vitest's global set-up, so that running vitest directly has it too.
const vitest = join(checkout, "node_modules/vitest/vitest.mjs");
await run(process.execPath, [vitest, "run", ...process.argv.slice(2)], {
  cwd: checkout,
  stdio: "inherit",
  env: { ...process.env, NODE_ENV: "test" },
});
