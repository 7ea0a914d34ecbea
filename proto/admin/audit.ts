import { z } from "zod";

export const AuditEntry = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  actor: z.string(),
  action: z.string().describe("Such as tenant.create or key.revoke."),
  tenant: z.string().nullable().describe("Its name."),
  target: z.string().nullable(),
  detail: z.record(z.string(), z.unknown()).describe("Never a key or a credential."),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

/** The latest first. */
export const AuditPage = z.object({ entries: z.array(AuditEntry), next: z.string().optional() });
export type AuditPage = z.infer<typeof AuditPage>;
