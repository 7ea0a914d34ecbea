import type { UsageEvent, Work } from "#proto/usage";
import type { Store } from "../../store/store.ts";

type Of<Kind> = Extract<UsageEvent, { kind: Kind }>;

export const never = new AbortController().signal;
export const noon = (day: string): number => Date.parse(`${day}T12:00:00Z`);

export const work = (promptTokens: number, outputTokens = 0, calls = 1): Work => ({
  calls,
  promptTokens,
  cachedTokens: Math.floor(promptTokens / 2),
  outputTokens,
  engineMs: promptTokens / 4,
});

let serial = 0;
const head = (): Pick<UsageEvent, "id" | "atMs" | "tenant" | "user" | "language"> => ({
  id: `event-${String(++serial).padStart(6, "0")}`,
  atMs: noon("2026-03-10"),
  tenant: "default",
  user: "user-a",
  language: "python",
});

export const completion = (changes: Partial<Of<"completion">> = {}): Of<"completion"> => ({
  ...head(),
  kind: "completion",
  dialect: "openai",
  source: "small",
  reason: "confident",
  latencyMs: 100,
  answered: true,
  cancelled: false,
  small: work(100, 5),
  ...changes,
});

export const warmUp = (changes: Partial<Of<"warm-up">> = {}): UsageEvent => ({
  ...head(),
  kind: "warm-up",
  ...changes,
});

export const outcome = (
  of: Of<"completion">,
  name: Of<"outcome">["outcome"],
  replaces?: Of<"outcome">["replaces"],
): UsageEvent => {
  const { atMs, tenant, user, language } = of;
  const ofSuggestion = { atMs, tenant, user, language, completion: of.id };
  return { ...head(), ...ofSuggestion, kind: "outcome", source: "small", outcome: name, replaces };
};

export async function addTenant({ db }: Store, id: string, name: string, deleted = false): Promise<void> {
  const row = { id, name, created_at_ms: 0, deleted_at_ms: deleted ? 1 : null };
  await db.insertInto("tenants").values(row).execute();
}
