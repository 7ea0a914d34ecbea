import { z } from "zod";
import { StoredReach } from "../index-queue.ts";
import type { Contract } from "./contract.ts";

/** `key` is that of a source's record. */
const AboutSource = z.object({ key: z.string() });

/** Jobs go through the queue. These are the questions that cannot wait in it. */
export const indexerContract = {
  name: "indexer",
  version: 1,
  methods: {
    check: {
      request: z.object({ url: z.string(), branch: z.string().optional(), reach: StoredReach }),
      result: z.object({ url: z.string() }),
    },
    verify: { request: AboutSource, result: z.object({}), outlivesCaller: true },
  },
} satisfies Contract;

/** Served by assemblers, which follow the records unasked. A call lets the caller wait until they have. */
export const snapshotsContract = {
  name: "snapshots",
  version: 1,
  methods: { follow: { request: AboutSource, result: z.object({}) } },
} satisfies Contract;
