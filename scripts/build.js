import { checkout } from "./checkout.js";
import { ensureBuilt } from "./dist.js";

await ensureBuilt(checkout);
