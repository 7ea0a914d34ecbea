import { pathToFileURL } from "node:url";
import { checkout } from "../../scripts/checkout.js";
import { ensureBuilt } from "../../scripts/dist.js";
import { bundleProgram } from "../cluster/testing/test-worker-bundle.js";

await ensureBuilt(checkout);
await import(pathToFileURL(await bundleProgram("e2e/telemetry/cost.ts")).href);
