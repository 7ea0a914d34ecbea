import koffi from "koffi";
import type { Pointer } from "./library.ts";

/**
 * Stops a pass that is under way on the CPU. libllama asks its callback after each of a pass's hundreds of
 * operations, from another thread, so a JavaScript callback would cost more than the pass. The C library's
 * `strlen` has the right shape: on a string of no or one character it is a native `return *flag`.
 */
export class AbortFlag {
  readonly callback: Pointer = koffi
    .load(process.platform === "win32" ? "msvcrt.dll" : null)
    .symbol("strlen");
  readonly data: Pointer = koffi.alloc("uint8_t", 64);
  readonly #bytes = new Uint8Array(koffi.view(this.data, 64));

  set(raised: boolean): void {
    this.#bytes[0] = raised ? 1 : 0;
  }
}
