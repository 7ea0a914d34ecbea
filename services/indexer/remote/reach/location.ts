import { TandemError } from "#proto/errors";

/** No refusal quotes the URL, since one that cannot be read may hold a credential anywhere. */
export const refusal = (message: string): TandemError => new TandemError("invalid-request", message);

/** Git is given the normal form alone, in which it and this parser cannot see different hosts. */
export function readUrl(text: string): URL {
  if (/^(?:(?:git\+)?ssh:\/\/|[\w.-]+@[\w.-]+:)/i.test(text))
    throw refusal("Repositories are not fetched over ssh. Give the https URL, and an access token.");
  if (!/^(?:https?|file):\/\//i.test(text))
    throw refusal("A repository's URL must start with https://, http:// or file://.");
  if (/[\p{Cc}\\]/u.test(text) || !URL.canParse(text)) throw refusal("The repository's URL is malformed.");
  if (/[?#]/.test(text))
    throw refusal("A repository's URL cannot have a query or a fragment. Give a token as `token`.");
  const url = new URL(text);
  if (url.username || url.password) throw refusal("Credentials must be given apart from the URL.");
  if (url.protocol === "file:") {
    if (url.host) throw refusal("A file:// URL names no host: write it as file:///path/to/repository.");
    return url;
  }
  url.hostname = url.hostname.replace(/\.$/, "");
  if (!/^(?:\w[\w-]*(?:\.[\w-]+)*|\[[\da-f:]+\])$/.test(url.hostname) || url.port === "0")
    throw refusal("The repository's URL has a malformed host or port.");
  return url;
}

/** By the rules of git check-ref-format, which leave no room for an option, a refspec or a revision's operators. */
export function checkBranch(branch: string): void {
  const malformed = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/]|[/.]$|(?:^|\/)\.|\.lock(?:\/|$)|^@?$/u;
  if (malformed.test(branch)) throw refusal(`${JSON.stringify(branch)} cannot be the name of a branch.`);
}

export const refOf = (branch: string | undefined): string => (branch ? `refs/heads/${branch}` : "HEAD");
