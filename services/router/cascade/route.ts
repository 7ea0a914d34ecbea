import type { Refinement } from "#proto/assembler";
import type { Handoff } from "#proto/pool";
import type { Verdict } from "../answer.ts";
import { type Attempt, isFinished, show } from "./attempt.ts";
import type { Tiers } from "./cascade.ts";
import { choose, type Judge, offer } from "./choice.ts";
import { escalate, findOutage, warnOf } from "./escalation.ts";
import type { Extras, Inquiry } from "./inquiry.ts";
import type { Retrieval } from "./retrieval.ts";

type Routable = Judge & { retrieval: Retrieval; tiers: Tiers };

/** Going straight to the large tier leaves the small one this share of the time, in case it is needed after all. */
const reserveShare = 0.3;
/** The second search's snippets may take about this long to read. Its budget is in coarse steps, to be steady. */
const late = { seconds: 0.25, stepTokens: 48, mostTokens: 480 };

/** Decides who answers, when there are two tiers. */
export async function route(routable: Routable): Promise<Verdict> {
  const { question, services } = routable.inquiry;
  services.cascade.countRequest();
  if (question.request.trigger === "manual") return largeFirst(routable, "manual");
  if (question.rejected && services.cascade.routing.behaviour !== false)
    return largeFirst(routable, "rejected");
  return smallFirst(routable);
}

async function smallFirst(routable: Routable): Promise<Verdict> {
  const { inquiry, tiers, policy } = routable;
  const { dial } = inquiry.services.cascade;
  const cutOff = dial.cutOff();
  const giveUp = policy.giveUp({ share: dial.share, cutOff });
  const attempt = await inquiry.ask("small", { giveUp: giveUp.small });
  if (attempt.finish === "busy" || attempt.finish === "unavailable") return withoutSmall(routable, attempt);
  if (!isFinished(attempt)) return show(attempt, "deadline");

  const own = inquiry.signsOf(attempt);
  const found = await searchAgain(routable, attempt.text || attempt.output, own.product ?? 0);
  const signs = {
    ...own,
    definesTypedName: Number(found.definesTypedName),
    foundMore: Number(found.snippets.length > 0),
  };
  const { chance, urgency } = policy.assess(signs, attempt.scores);
  const small = { attempt, signs, chance };
  inquiry.note(attempt, signs, chance);
  // A hopeless answer was cut short, so its signs say nothing of the gain.
  const hopeless = attempt.finish === "doubt" && giveUp.small?.kind === "product" && !found.definesTypedName;
  if (!dial.judge(hopeless ? 0 : urgency, cutOff)) {
    const outage = findOutage(tiers.large);
    if (outage) warnOf(inquiry, outage);
    return offer(routable, small, "confident");
  }

  const handoff = { lead: inquiry.lead, text: attempt.output, scores: attempt.scores, typed: "" };
  const extras = { ...help(inquiry, handoff, found), giveUp: giveUp.large };
  const escalation = await escalate(inquiry, { cause: "doubt", tier: tiers.large }, extras);
  if (escalation.kind === "answered") return choose(routable, escalation.attempt, small, "low-confidence");
  if (attempt.finish === "doubt" && giveUp.small?.kind === "first-mean")
    return fallBack(routable, escalation.obstacle);
  return offer(routable, small, escalation.obstacle);
}

async function largeFirst(routable: Routable, reason: "manual" | "rejected"): Promise<Verdict> {
  const { inquiry, tiers, policy } = routable;
  const { earlier } = inquiry.question;
  const { share } = inquiry.services.cascade.dial;
  const found = await searchAgain(routable, earlier?.handoff.text ?? "", earlier?.confidence ?? 0);
  const extras = {
    ...help(inquiry, earlier?.handoff, found),
    giveUp: reason === "manual" ? undefined : policy.giveUp({ share, cutOff: 1 }).large,
    deadlineMs: inquiry.leftMs * (1 - reserveShare),
  };
  const cause = reason === "manual" ? "needed" : reason;
  const escalation = await escalate(inquiry, { cause, tier: tiers.large }, extras);
  if (escalation.kind === "answered") return choose(routable, escalation.attempt, undefined, reason);
  // Whole lines of a block are worth more than starting again.
  if (escalation.attempt?.text) return choose(routable, escalation.attempt, undefined, reason);
  return fallBack(routable, escalation.obstacle);
}

async function withoutSmall(routable: Routable, small: Attempt): Promise<Verdict> {
  const { inquiry, tiers } = routable;
  inquiry.warn(small.finish === "busy" ? "The small tier's queue is full." : "The small tier is down.");
  const escalation = await escalate(inquiry, { cause: "needed", tier: tiers.large }, {});
  if (escalation.kind === "prevented") return show(small, small.finish);
  return choose(routable, escalation.attempt, undefined, "small-unavailable");
}

async function fallBack(routable: Routable, reason: string): Promise<Verdict> {
  const { inquiry, policy } = routable;
  const attempt = await inquiry.ask("small");
  const signs = inquiry.signsOf(attempt);
  const { chance } = policy.assess(signs, attempt.scores);
  inquiry.note(attempt, signs, chance);
  return offer(routable, { attempt, signs, chance }, reason);
}

function searchAgain(
  { inquiry, retrieval, tiers }: Routable,
  text: string,
  confidence: number,
): Promise<Refinement> {
  const steps = Math.round(
    ((tiers.large.model?.prefillTokensPerSecond ?? 0) * late.seconds) / late.stepTokens,
  );
  const budgetTokens = Math.min(late.mostTokens, Math.max(1, steps) * late.stepTokens);
  return retrieval.refine(
    { answer: { text, confidence }, known: inquiry.snippets, budgetTokens },
    inquiry.signal,
  );
}

function help(inquiry: Inquiry, handoff: Handoff | undefined, found: Refinement): Extras {
  const drafts =
    inquiry.question.request.overrides?.drafts ?? inquiry.services.cascade.routing.handoff ?? true;
  return {
    handoff: drafts && handoff?.text ? handoff : undefined,
    lateSnippets: found.snippets.length > 0 ? found.snippets : undefined,
  };
}
