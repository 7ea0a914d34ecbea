import { defaultTenant } from "#proto/caller";
import type { AdminFlags } from "../admin/client.ts";

export type Flags = AdminFlags & {
  tenant?: string;
  branch?: string;
  tokenFile?: string;
  webhookSecretFile?: string;
  every?: number;
  name?: string;
  commit?: string;
  rebuild?: boolean;
  repository?: string;
  limit?: number;
  queries?: number;
};

/** Folders belong to the default tenant, and are managed on the server's own disk. */
export const hasFolders = ({ tenant = defaultTenant, url }: Flags): boolean =>
  tenant === defaultTenant && url === undefined;
