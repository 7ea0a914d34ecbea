import { z } from "zod";
import type { Headers } from "./proof.ts";

const Home = z.object({ default_branch: z.string().nullish() }).nullish();
const Push = z.object({ ref: z.string(), repository: Home, project: Home });

function readPush(headers: Headers, body: Buffer): z.infer<typeof Push> | undefined {
  const isForm = /^application\/x-www-form-urlencoded/i.test(String(headers["content-type"]));
  const text = body.toString();
  try {
    return Push.safeParse(JSON.parse((isForm && new URLSearchParams(text).get("payload")) || text)).data;
  } catch {
    return undefined;
  }
}

/**
 * Whether a proven delivery may have moved the branch, which is null for the remote's default. In doubt it has, since
 * a needless look costs little. `body` is undefined when it was too large to hold.
 */
export function concernsBranch(headers: Headers, body: Buffer | undefined, branch: string | null): boolean {
  const event = headers["x-github-event"] ?? headers["x-gitlab-event"] ?? "push";
  if (event !== "push" && event !== "Push Hook") return false;
  const push = body && readPush(headers, body);
  if (!push) return true;
  const followed = branch ?? push.project?.default_branch ?? push.repository?.default_branch;
  return followed ? push.ref === `refs/heads/${followed}` : push.ref.startsWith("refs/heads/");
}
