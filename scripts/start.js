import { checkout } from "./checkout.js";
import { ensureInstalled } from "./dependencies.js";
import { ensureBuilt } from "./dist.js";

await ensureInstalled(checkout, { dev: false });
await ensureBuilt(checkout);

// npm moves to the package's folder, but paths in flags were typed for the one that it was called from.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

// The server runs in this process, so the signals that npm forwards reach it.
process.argv.splice(2, 0, "serve");
await import(new URL("../dist/services/cli/main.js", import.meta.url).href);
