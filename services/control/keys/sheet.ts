import type { IssuedKey } from "#proto/admin/keys";
import { toCsv } from "../csv/write.ts";

/** Issued keys as a file to hand out from. Its columns are read back by an import. */
export const toKeySheet = (keys: IssuedKey[]): string =>
  toCsv(
    ["user", "key", "id", "repositories", "expires", "admin"],
    keys.map(({ user, key, id, repositories, expiresAt, admin }) => [
      user,
      key,
      id,
      repositories?.join(repositories.some((name) => /\s/.test(name)) ? ", " : " "),
      expiresAt && { verbatim: expiresAt },
      admin,
    ]),
  );
