import { z } from "zod";

export const PageQuery = z.object({
  search: z.string().max(200).optional(),
  after: z.string().max(500).optional().describe("The last page's `next`."),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});
export type PageQuery = z.infer<typeof PageQuery>;
