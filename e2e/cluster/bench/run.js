import { pathToFileURL } from "node:url";
import { checkout } from "../../../scripts/checkout.js";
import { ensureInstalled } from "../../../scripts/dependencies.js";
import { ensureBuilt } from "../../../scripts/dist.js";
import { bundleProgram } from "../testing/test-worker-bundle.js";

await ensureInstalled(checkout, { dev: true });
await ensureBuilt(checkout);
await import(pathToFileURL(await bundleProgram("e2e/cluster/bench/main.ts")).href);
