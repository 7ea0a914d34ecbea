import type { Refinement } from "#proto/assembler";
import type { Tier } from "#proto/completion";
import type { Handoff } from "#proto/pool";
import { nothing, type Verdict } from "../answer.ts";
import { type Attempt, isFinished, show } from "./attempt.ts";
import type { Tiers } from "./cascade.ts";
import { choose, type Judge, type Judged, offer } from "./choice.ts";
import { escalate, findOutage, warnOf } from "./escalation.ts";
import { type Extras, type Inquiry, mostOverdueMs } from "./inquiry.ts";
import { type Retrieval, withTypedName } from "./retrieval.ts";

type Routable = Judge & { retrieval: Retrieval; tiers: Tiers };

/** The small tier keeps this share of the time whenever it would have to answer after a late large call. */
const reserveShare = 0.3;

/** A hung tier is waited for past its deadline, and that must not come out of the reserve. */
function timeForLarge({ leftMs }: Inquiry): number {
  const sharedMs = leftMs * (1 - reserveShare);
  return Math.max(sharedMs / 2, sharedMs - mostOverdueMs);
}

/** One tier, with no doubts and no second opinion. */
export async function askAlone(
  { inquiry, retrieval, tiers }: Omit<Routable, "policy">,
  tier: Tier,
): Promise<Verdict> {
  const inName = /[\p{L}\p{N}_$]$/u.test(inquiry.plan.site.lineStart);
  const found = inName && (await retrieval.refine(inquiry, tiers[tier], { text: "", confidence: 0 }));
  const extras = found ? withTypedName(found) : {};
  if (tier === "small" || !inquiry.services.cascade.isOverBudget())
    return show(await inquiry.ask(tier, extras), "only-tier");
  warnOf(inquiry, "over-budget");
  return show(await inquiry.ask("small", extras), "over-budget");
}

/** Decides who answers, when there are two tiers. */
export async function route(routable: Routable): Promise<Verdict> {
  const { question, services } = routable.inquiry;
  if (question.request.trigger === "manual") return largeFirst(routable, "manual");
  if (question.rejected && services.cascade.routing.behaviour !== false)
    return largeFirst(routable, "rejected");
  return smallFirst(routable);
}

async function smallFirst(routable: Routable): Promise<Verdict> {
  const { inquiry, retrieval, tiers, policy } = routable;
  const { dial } = inquiry.services.cascade;
  const cutOff = dial.cutOff();
  const giveUp = policy.giveUp(cutOff);
  const attempt = await inquiry.ask("small", { giveUp: giveUp.small });
  if (attempt.finish === "busy" || attempt.finish === "unavailable") return withoutSmall(routable, attempt);
  if (!isFinished(attempt)) return show(attempt, "deadline");

  const own = inquiry.signsOf(attempt);
  const found = await retrieval.refine(inquiry, tiers.large, {
    text: attempt.text || attempt.output,
    confidence: own.product ?? 0,
  });
  const signs = {
    ...own,
    definesTypedName: Number(found.definesTypedName),
    foundMore: Number(found.snippets.length > 0),
  };
  const { chance, urgency } = policy.assess(signs, attempt.scores);
  const small = { attempt, signs, chance };
  inquiry.note(attempt, signs, chance);
  if (!dial.judge(urgency, cutOff)) {
    const outage = findOutage(tiers.large);
    if (outage) warnOf(inquiry, outage);
    return found.definesTypedName
      ? fallBack(routable, "confident", found, small)
      : offer(routable, small, "confident");
  }

  const handoff = { lead: inquiry.lead, text: attempt.output, scores: attempt.scores, typed: "" };
  const asksAgain =
    found.definesTypedName || (attempt.finish === "doubt" && giveUp.small?.kind === "first-mean");
  const deadlineMs = asksAgain ? timeForLarge(inquiry) : inquiry.leftMs;
  const extras = { ...help(inquiry, handoff, found), giveUp: giveUp.large, deadlineMs };
  const escalation = await escalate(inquiry, { cause: "doubt", tier: tiers.large }, extras);
  if (escalation.kind === "superseded") return nothing("superseded");
  if (escalation.kind === "answered") return choose(routable, escalation.attempt, small, "low-confidence");
  if (asksAgain) return fallBack(routable, escalation.obstacle, found, small);
  return offer(routable, small, escalation.obstacle);
}

async function largeFirst(routable: Routable, reason: "manual" | "rejected"): Promise<Verdict> {
  const { inquiry, retrieval, tiers, policy } = routable;
  const { earlier } = inquiry.question;
  const found = await retrieval.refine(inquiry, tiers.large, {
    text: earlier?.handoff.text ?? "",
    confidence: earlier?.confidence ?? 0,
  });
  const extras = {
    ...help(inquiry, earlier?.handoff, found),
    giveUp: reason === "manual" ? undefined : policy.giveUp(1).large,
    deadlineMs: timeForLarge(inquiry),
  };
  const escalation = await escalate(inquiry, { cause: reason, tier: tiers.large }, extras);
  if (escalation.kind === "superseded") return nothing("superseded");
  if (escalation.kind === "answered") return choose(routable, escalation.attempt, undefined, reason);
  // Whole lines of a block are worth more than starting again.
  if (escalation.attempt?.text) return choose(routable, escalation.attempt, undefined, reason);
  return fallBack(routable, escalation.obstacle, found);
}

async function withoutSmall(routable: Routable, small: Attempt): Promise<Verdict> {
  const { inquiry, tiers } = routable;
  inquiry.warn(small.finish === "busy" ? "The small tier's queue is full." : "The small tier is down.");
  const alone = small.finish === "unavailable";
  const escalation = await escalate(inquiry, { cause: "stand-in", tier: tiers.large, alone }, {});
  if (escalation.kind === "superseded") return nothing("superseded");
  if (escalation.kind === "prevented")
    return escalation.obstacle === "over-budget" ? nothing("over-budget") : show(small, small.finish);
  return choose(routable, escalation.attempt, undefined, "small-unavailable");
}

/** The small tier does the work that the large one will not. Its `first` answer stands if it cannot. */
async function fallBack(
  routable: Routable,
  reason: string,
  found: Refinement,
  first?: Judged,
): Promise<Verdict> {
  const { inquiry, policy } = routable;
  const attempt = await inquiry.ask("small", withTypedName(found));
  const failed = attempt.text === "" && !isFinished(attempt) && attempt.finish !== "cancelled";
  if (failed && first?.attempt.text) return offer(routable, first, reason);
  const signs = inquiry.signsOf(attempt);
  const { chance } = policy.assess(signs, attempt.scores);
  inquiry.note(attempt, signs, chance);
  return offer(routable, { attempt, signs, chance }, reason);
}

function help(inquiry: Inquiry, handoff: Handoff | undefined, found: Refinement): Extras {
  const drafts =
    inquiry.question.request.overrides?.drafts ?? inquiry.services.cascade.routing.handoff ?? true;
  return {
    handoff: drafts && handoff?.text ? handoff : undefined,
    lateSnippets: found.snippets.length > 0 ? found.snippets : undefined,
  };
}
