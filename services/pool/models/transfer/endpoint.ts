import { TandemError } from "#proto/errors";

/** The address of a hub or registry, without the slash at its end. */
export function parseEndpoint(what: string, text: string): string {
  const url = text.trim();
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, "");
  throw new TandemError("invalid-setting", `The address of ${what} must be an http or https URL.`);
}
