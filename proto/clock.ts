/** Time, passed in so that a replay of typing need not wait for it. */
export interface Clock {
  now(): number;
  /** Runs `work` once, `ms` from now, unless the returned function is called first. It keeps no process alive. */
  after(ms: number, work: () => Promise<void>): () => void;
}

export const systemClock: Clock = {
  now: () => performance.now(),
  after(ms, work) {
    const timer = setTimeout(work, ms).unref();
    return () => clearTimeout(timer);
  },
};
