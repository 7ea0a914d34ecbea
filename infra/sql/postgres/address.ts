import { TandemError } from "#proto/errors";

export type Address = {
  /** The server and the database, with no credentials. */
  location: string;
  /** Takes the password out of a message that came from elsewhere. */
  redact(text: string): string;
};

export function readAddress(databaseUrl: string): Address {
  try {
    // A URL for a socket has credentials but no host, which `URL` refuses.
    const url = new URL(databaseUrl.replace(/@\/(?=[^@]*$)/, "@localhost/"));
    // A bare / ? or # in a password ends the host early, and the rest of the password would pass for a name.
    if (url.hash || url.pathname.includes("@") || /^\?[^=]*@/.test(url.search))
      throw new TypeError("Ambiguous");
    const passwords = [
      url.password,
      decodeURIComponent(url.password),
      url.searchParams.get("password") ?? "",
    ];
    return {
      location: `${url.searchParams.get("host") ?? url.host}${url.pathname}`,
      redact: (text) =>
        passwords.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, "***"), text),
    };
  } catch {
    // With no cause, since that would carry the URL.
    throw new TandemError(
      "invalid-setting",
      "The database URL is not valid. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any / ? # or % in the password.",
    );
  }
}
