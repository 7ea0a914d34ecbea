import { fork } from "node:child_process";
import { once } from "node:events";
import { TandemError } from "#proto/errors";
import type { Report } from "./child.ts";
import type { Conversion, OnConverted } from "./conversion.ts";

/** Parsing a large tokenizer grows the heap by more than 100 MB, which only the end of a process gives back. */
export async function convertInChild(
  conversion: Conversion,
  onConverted: OnConverted,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  // Node 20 cannot start a process from TypeScript, so a run from the sources converts in place.
  if (import.meta.url.endsWith(".ts")) {
    const { convert } = await import("./conversion.ts");
    return convert(conversion, (doneBytes, totalBytes) => {
      signal.throwIfAborted();
      onConverted(doneBytes, totalBytes);
    });
  }

  const child = fork(new URL("./child.js", import.meta.url), [JSON.stringify(conversion)], {
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  let failure: TandemError | undefined;
  child.on("message", (report: Report) => {
    if ("code" in report) failure = new TandemError(report.code, report.message);
    else onConverted(report.doneBytes, report.totalBytes);
  });
  const stop = (): void => void child.kill("SIGKILL");
  signal.addEventListener("abort", stop);
  const [status, killedBy] = await once(child, "close").finally(() =>
    signal.removeEventListener("abort", stop),
  );
  signal.throwIfAborted();
  if (status === 0) return;
  throw (
    failure ??
    new TandemError(
      "internal",
      `Converting ${conversion.name} was cut short (${killedBy ?? `status ${status}`}).`,
    )
  );
}
