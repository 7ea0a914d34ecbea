import { isBlank } from "#proto/endings/lines";
import { scanDelimiters } from "../../syntax/delimiters.ts";
import type { Site } from "../../syntax/site.ts";

/** Half a string would swallow the rest of its line, so a cut that falls in one moves back to its quote. */
export function dropOpenedString(text: string, site: Site): string {
  const { open } = scanDelimiters(text, site.language, site.open);
  return text.slice(0, open.find(({ kind, at }) => kind === "string" && at >= 0)?.at);
}

/** Ends a finished suggestion before the first of a client's stop strings, such as Continue's `/src/`. */
export function endAtStop(text: string, stops: readonly string[], site: Site): string {
  const places = stops.map((stop) => text.indexOf(stop)).filter((at) => at >= 0);
  if (places.length === 0) return text;
  const kept = dropOpenedString(text.slice(0, Math.min(...places)), site);
  return isBlank(kept) ? "" : kept;
}
