import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type LlamaSetup, withLlamaServer } from "#services/planner/bench/servers/llama-server";
import { scratchFolder } from "../testing/folders.ts";

export type Peer = {
  /** The prompt that /infill built and ran. */
  infillIds(fields: object): Promise<number[]>;
  tokenize(text: string): Promise<number[]>;
};

/** A saved slot starts with three 32-bit words: a magic number, a version, and how many ids follow. */
function readSlotIds(file: Buffer): number[] {
  return Array.from({ length: file.readUInt32LE(8) }, (_, index) => file.readInt32LE(12 + 4 * index));
}

/** No reply carries the prompt's ids, and tokenizing its text again would hide how it was split, so the slot is read. */
export function withPeer<T>(
  setup: Pick<LlamaSetup, "file" | "modelPath" | "declareMarkers">,
  use: (peer: Peer) => Promise<T>,
): Promise<T> {
  const slots = scratchFolder();
  return withLlamaServer({ ...setup, threads: 1, args: ["--slot-save-path", slots] }, (client) =>
    use({
      async infillIds(fields) {
        // A grammar, because random weights may otherwise write half a character, which is an error there.
        await client.send("/infill", { ...fields, id_slot: 0, n_predict: 1, grammar: 'root ::= "a"' });
        await client.send("/slots/0?action=save", { filename: "slot" });
        return readSlotIds(await readFile(join(slots, "slot")));
      },
      async tokenize(content) {
        const { body } = await client.send("/tokenize", { content, parse_special: true });
        return (body as { tokens: number[] }).tokens;
      },
    }),
  );
}
