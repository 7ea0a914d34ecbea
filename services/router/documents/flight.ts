/** Made once, because each keystroke cancels a flight, and an error's stack is slow to capture. */
const stale = new DOMException("Nobody waits for this generation.", "AbortError");

/** A document's one generation. Identical requests share it, and it ends when the last of them has gone. */
export class Flight<T> {
  readonly fingerprint: string;
  readonly #controller = new AbortController();
  readonly #result: Promise<T>;
  #waiting = 0;
  #landed = false;
  /** It was cancelled before it landed, so nobody had the use of its work. */
  abandoned = false;

  constructor(fingerprint: string, run: (signal: AbortSignal) => Promise<T>) {
    this.fingerprint = fingerprint;
    this.#result = run(this.#controller.signal).finally(() => {
      this.#landed = true;
      this.abandoned = this.#controller.signal.aborted;
    });
  }

  get active(): boolean {
    return !this.#landed && !this.#controller.signal.aborted;
  }

  async join(signal: AbortSignal): Promise<T> {
    const leave = (): void => {
      if (--this.#waiting === 0) this.#controller.abort(stale);
    };
    this.#waiting++;
    if (signal.aborted) leave();
    else signal.addEventListener("abort", leave);
    try {
      return await this.#result;
    } finally {
      signal.removeEventListener("abort", leave);
    }
  }

  cancel(): void {
    this.#controller.abort(stale);
  }
}
