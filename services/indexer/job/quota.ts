import { statSync } from "node:fs";
import { join } from "node:path";
import { TandemError } from "#proto/errors";

/** `freeBytes` is what the tenant's other repositories leave of its `indexMb`. */
export type Quota = { indexMb: number; freeBytes: number };

export const bytesOnDisk = (storeDir: string, segments: { name: string }[]): number =>
  segments.reduce(
    (total, { name }) => total + (statSync(join(storeDir, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

export const fits = (quota: Quota | undefined, storeDir: string, segments: { name: string }[]): boolean =>
  !quota || bytesOnDisk(storeDir, segments) <= quota.freeBytes;

export class QuotaError extends TandemError {
  constructor({ indexMb }: Quota) {
    super(
      "disk-full",
      `The tenant's indexes would be over their limit of ${indexMb} MB (indexMb). Exclude paths, remove a repository, or have the limit raised.`,
    );
  }
}
