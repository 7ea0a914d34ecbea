/** Who goes first. The lower the number, the sooner. */
export const ranks = { small: 0, large: 1, smallWarmUp: 2, largeWarmUp: 3 } as const;
export type Rank = (typeof ranks)[keyof typeof ranks];

export type ToArbiter =
  | { kind: "want-turn"; rank: Rank }
  /** A holder's sign of life, while another waits. */
  | { kind: "keep-turn" }
  /** `cpuMs` is the process's total. */
  | { kind: "end-turn"; cpuMs: number };

export type ToSeat =
  /** `othersCpuMs` is the total that the other processes have reported. */
  { kind: "turn-given"; othersCpuMs: number } | { kind: "turn-wanted"; rank: Rank } | { kind: "turn-lost" };

/** A holder signs this often while another waits, and loses the turn after this long a silence. */
export const signOfLifeMs = { every: 100, overdue: 500 };
