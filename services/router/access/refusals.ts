import { TandemError } from "#proto/errors";

const unauthorized = (message: string): TandemError => new TandemError("unauthorized", message);

/** Why a caller is turned away. None repeats the key. */
export const refusals = {
  noKey: () => unauthorized('This server needs a key. Send it in the header "Authorization: Bearer KEY".'),
  unknownKey: () => unauthorized("The key is not valid: it is mistyped, or has been revoked."),
  expiredKey: (atMs: number) =>
    unauthorized(`The key expired at ${new Date(atMs).toISOString()}. Ask your admin for a new one.`),
  adminKey: () =>
    unauthorized("The admin key belongs to no tenant. Use a developer's key, which `tandem keys` issues."),
  suspended: (name: string) => new TandemError("tenant-suspended", `The tenant "${name}" is suspended.`),
  storeUnavailable: () =>
    new TandemError(
      "store-unavailable",
      "The server cannot read its tenants and keys, so it cannot check this request. Try again later.",
    ),
};
