import { z } from "zod";

export const Session = z.object({
  keys: z.boolean().describe("False when the server has no admin key: it then serves one local developer."),
  oidc: z.boolean(),
  publicUrl: z.string().nullable().describe("Where editors reach the server, if the operator has said."),
  routerUrl: z.string().optional().describe("In a cluster, where editors go when there is no `publicUrl`."),
  version: z.string(),
  admin: z
    .object({
      name: z.string(),
      role: z.enum(["operator", "tenant", "local"]),
    })
    .nullable()
    .describe("Null until signed in. `local` may only read, and only the tenant `default`."),
});
export type Session = z.infer<typeof Session>;
