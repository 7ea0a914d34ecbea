/** In the order that they run. `layout` is last because it restarts the tiers. */
export const partNames = ["cases", "replays", "drafts", "healing", "retrieval", "public", "layout"] as const;
export type PartName = (typeof partNames)[number];

/** These make every call for real, so a finished one is not run again unless it is asked for. */
export const timedPartNames = ["replays", "drafts"] as const satisfies PartName[];
