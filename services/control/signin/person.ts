/** Someone whom the provider vouches for. `identities` are written as in a tenant's `admins`. */
export type Person = { name: string; identities: string[] };

type Claims = { sub: string } & Record<string, unknown>;

const isPrefixed = (identity: string): boolean => /^(group|sub):/i.test(identity);

/** Emails have no case. Groups and subjects keep theirs. */
export const normalIdentity = (identity: string): string =>
  isPrefixed(identity) ? identity : identity.toLowerCase();

/** An email counts only when verified, since many providers let people type any address. */
export function readPerson(claims: Claims, groupsClaim: string): Person {
  const { sub, email, email_verified: verified } = claims;
  const trusted = typeof email === "string" && String(verified) === "true" && !isPrefixed(email);
  const emails = trusted ? [email.toLowerCase()] : [];
  const groups = [claims[groupsClaim]].flat().filter((group) => typeof group === "string");
  return {
    name: emails[0] ?? `sub:${sub}`,
    identities: [...emails, `sub:${sub}`, ...groups.map((group) => `group:${group}`)],
  };
}
