/** The right to compute, for a pool that may share its cores with another. */
export type Cores = {
  /** Called before each pass. Returns nothing when the pass may start at once. */
  take(warmUp: boolean): Promise<void> | undefined;
  /** Someone now awaits the turn that was asked for a warm-up. */
  hurry(): void;
  /** There is nothing more to compute. */
  rest(): void;
};

export const ownCores: Cores = { take: () => undefined, hurry() {}, rest() {} };
