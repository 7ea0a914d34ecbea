const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const day = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const date = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const moment = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/** A figure that is not known is a dash, never a zero. */
const orDash =
  (format: (value: number) => string) =>
  (value: number | null | undefined): string =>
    value === null || value === undefined ? "–" : format(value);

export const formatCount = orDash(whole.format);
export const formatCompact = orDash(compact.format);
export const formatShare = orDash(percent.format);
export const formatMs = orDash((ms) => `${whole.format(ms)} ms`);
export const formatBytes = orDash((bytes) =>
  bytes < 2 ** 20 ? `${whole.format(bytes / 2 ** 10)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`,
);

/** The ledger's days are in UTC. Moments are in the reader's own time zone. */
export const formatDay = (isoDay: string): string => day.format(new Date(isoDay));
export const formatDate = (iso: string): string => date.format(new Date(iso));
export const formatMoment = (iso: string): string => moment.format(new Date(iso));

export const counted = (count: number, noun: string): string =>
  `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;

export const shareOf = (part: number, total: number): number | null => (total > 0 ? part / total : null);
