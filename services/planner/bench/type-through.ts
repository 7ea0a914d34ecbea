import type { Cursor } from "./workload/stretch.ts";

export type Shown = Cursor & { text: string };

/** The cache that plugins keep: while the developer types what was suggested, the rest needs no request. */
export function typeThrough(shown: Shown | undefined, cursor: Cursor): string | undefined {
  if (!shown || cursor.suffix !== shown.suffix || !cursor.prefix.startsWith(shown.prefix)) return undefined;
  const typed = cursor.prefix.slice(shown.prefix.length);
  const following = shown.text.length > typed.length && shown.text.startsWith(typed);
  return following ? shown.text.slice(typed.length) : undefined;
}
