import { createHash } from "node:crypto";
import { open } from "node:fs/promises";

export type Checksum = { algorithm: "sha256" | "sha512"; hex: string };

/** Reads the file back, so that what is checked is what is on disk, however many runs wrote it. */
export async function matchesChecksum(
  path: string,
  checksum: Checksum,
  signal?: AbortSignal,
): Promise<boolean> {
  const hash = createHash(checksum.algorithm);
  const buffer = Buffer.alloc(1 << 20);
  const file = await open(path);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { bytesRead } = await file.read(buffer, 0, buffer.length);
      if (bytesRead === 0) return hash.digest("hex") === checksum.hex;
      hash.update(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}
