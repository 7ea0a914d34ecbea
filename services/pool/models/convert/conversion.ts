import { dirname } from "node:path";
import { ggufBytes, writeGguf } from "../gguf/writer.ts";
import { explainDiskFault, requireSpace } from "../transfer/disk.ts";
import { planConversion } from "./plan.ts";

const progressSteps = 500;

export type Conversion = { folder: string; name: string; output: string };
export type OnConverted = (doneBytes: number, totalBytes: number) => void;

export async function convert(
  { folder, name, output }: Conversion,
  onConverted?: OnConverted,
  signal?: AbortSignal,
): Promise<void> {
  const model = await planConversion(folder, name).catch((error) => {
    throw explainDiskFault(error, folder);
  });
  const totalBytes = ggufBytes(model);
  await requireSpace(dirname(output), totalBytes, `converting ${name}`);
  let reportedBytes = 0;
  await writeGguf(output, model, (doneBytes) => {
    signal?.throwIfAborted();
    if (doneBytes < Math.min(totalBytes, reportedBytes + totalBytes / progressSteps)) return;
    reportedBytes = doneBytes;
    onConverted?.(doneBytes, totalBytes);
  }).catch((error) => {
    throw explainDiskFault(error, dirname(output));
  });
}
