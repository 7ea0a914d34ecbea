import type { SettingFlags } from "../settings/flags.ts";

export type Flags = SettingFlags & {
  json?: boolean;
  name?: string;
  commit?: string;
  rebuild?: boolean;
  repository?: string;
  limit?: number;
  queries?: number;
};
