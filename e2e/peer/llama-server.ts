import type { TestContext } from "vitest";
import { requireProgram } from "../testing/programs.ts";

export { installTimeoutMs } from "../testing/programs.ts";

/** Left to itself the solver may take a GPU build, which is gigabytes. */
export const requireLlamaServer = (context: Pick<TestContext, "skip">): Promise<string> =>
  requireProgram(context, { name: "llama-server", condaSpec: "llama.cpp=*=cpu*" });
