import { checkout } from "./checkout.js";
import { ensureInstalled } from "./dependencies.js";

await ensureInstalled(checkout, { dev: true });
