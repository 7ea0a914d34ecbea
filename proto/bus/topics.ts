import { z } from "zod";
import type { Topic } from "./contract.ts";

/** From control. It carries nothing: routers ask the directory what changed. */
export const directoryChanged: Topic<Record<string, unknown>> = {
  subject: "tandem.changed.directory",
  message: z.object({}),
};
