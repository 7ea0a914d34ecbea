import type { RepositorySource } from "#proto/admin/repositories";
import { TandemError } from "#proto/errors";
import type { IndexJob } from "#proto/indexing";

type Credentials = IndexJob["credentials"];

/** GitHub's app tokens need this one. Personal tokens of GitHub and GitLab take any. */
const tokenUser = "x-access-token";

const refuse = (message: string): TandemError => new TandemError("invalid-request", message);

/** A percent sign that starts no escape is the password's own. */
function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Done first, so that nothing after it can quote them. A URL that cannot be read is left for the indexer to refuse. */
export function splitCredentials({ url: text, token }: RepositorySource): {
  url: string;
  credentials: Credentials;
} {
  const typed = text.trim();
  if (!/^https?:\/\//i.test(typed)) {
    if (token !== undefined && /^file:/i.test(typed)) throw refuse("A file:// URL takes no token.");
    return { url: typed, credentials: undefined };
  }
  const [, scheme = "", login, rest = ""] = /^(\w+:\/\/)(?:([^/]*)@)?(.*)$/s.exec(typed) ?? [];
  // With a slash in it, a password would be taken for a port and a path, and be shown.
  if (/\/.*@/s.test(rest))
    throw refuse(
      "Write a slash in a password as %2F, and an @ in a path as %40. Or give the secret as `token`.",
    );
  const [, user = "", password] = /^([^:]*)(?::(.*))?$/s.exec(login ?? "") ?? [];
  if (password && token !== undefined) throw refuse("Give a password in the URL or a token, but not both.");
  const url = scheme + rest;
  if (token !== undefined)
    return { url, credentials: { user: decode(user) || tokenUser, password: token.trim() } };
  return { url, credentials: login ? { user: decode(user), password: decode(password ?? "") } : undefined };
}
