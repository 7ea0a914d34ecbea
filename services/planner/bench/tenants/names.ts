/** `large` needs both tiers. */
export const floodNames = ["cold", "warm", "overflow", "large"] as const;
export type FloodName = (typeof floodNames)[number];

export const tierSetups = ["one", "both"] as const;
export type TierSetup = (typeof tierSetups)[number];
