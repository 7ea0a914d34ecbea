import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The same at each start.
 * @param {string} folder
 */
export function keepAdminKey(folder) {
  const file = join(folder, "admin-key");
  if (!existsSync(file)) writeFileSync(file, randomBytes(24).toString("base64url"), { mode: 0o600 });
  return readFileSync(file, "utf8").trim();
}

/**
 * What a newcomer needs, with a developer's key that lasts a day.
 * @param {{routerUrl: string, controlUrl: string, adminKey: string, showsAdminKey: boolean}} cluster
 */
export async function welcome({ routerUrl, controlUrl, adminKey, showsAdminKey }) {
  const response = await fetch(`${controlUrl}/tandem/v1/admin/tenants/default/keys`, {
    method: "POST",
    headers: { authorization: `Bearer ${adminKey}`, "content-type": "application/json" },
    body: JSON.stringify({ user: "local", expiresAt: new Date(Date.now() + 86_400_000).toISOString() }),
  });
  const { key, error } = /** @type {{key?: string, error?: {message: string}}} */ (await response.json());
  return `
Console:    ${controlUrl}/console/
Admin key:  ${showsAdminKey ? adminKey : "the one that you set"}
Editor key: ${key ?? `none was issued. ${error?.message}`}

  curl ${routerUrl}/tandem/v1/complete -H 'authorization: Bearer ${key ?? "KEY"}' \\
    -H 'content-type: application/json' -d '{"path": "area.py", "prefix": "def area(width, height):\\n    retu"}'

listening on ${routerUrl}`;
}
