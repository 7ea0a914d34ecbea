import { type ErrorCode, TandemError } from "#proto/errors";
import { type Conversion, convert } from "./conversion.ts";

export type Report = { doneBytes: number; totalBytes: number } | { code: ErrorCode; message: string };

const report = (message: Report): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

// Nobody is left to use the result once the parent is gone.
process.on("disconnect", () => process.exit(1));
try {
  const conversion = JSON.parse(process.argv[2] ?? "") as Conversion;
  let sent: Promise<unknown> | undefined;
  await convert(conversion, (doneBytes, totalBytes) => {
    sent = report({ doneBytes, totalBytes });
  });
  await sent;
  process.exit(0);
} catch (error) {
  await report({
    code: error instanceof TandemError ? error.code : "internal",
    message: (error as Error).message,
  });
  process.exit(1);
}
