import type { Ask } from "../replay.ts";

/** Pages the weights in and runs each code path once, so that "cold" means a new document on a live server. */
export async function warmUp(ask: Ask): Promise<void> {
  for (const typed of ["", "(", "(h"]) {
    await ask({ prefix: `def greet(name):\n    print${typed}`, suffix: "\n" }, "warm-up.py");
  }
}
