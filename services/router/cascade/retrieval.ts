import type { AssembleRequest, Context, Refinement, RefineRequest } from "#proto/assembler";
import type { TierStatus } from "#proto/pool";
import type { Services } from "../consultation.ts";
import type { Question } from "../question.ts";
import type { Extras, Inquiry } from "./inquiry.ts";
import { withinTime } from "./time-limit.ts";

const nothingNew: Refinement = { snippets: [], definesTypedName: false };
/** The second search's snippets may take about this long to read. Its budget is in coarse steps, to be steady. */
const late = { seconds: 0.25, stepTokens: 48, mostTokens: 480 };

/** One request's searches. Neither may take long or fail: the request goes on without. */
export class Retrieval {
  readonly #services: Services;
  readonly #request: AssembleRequest;
  readonly #ms: number;

  constructor(services: Services, question: Question, room: { budgetTokens: number; allowedMs: number }) {
    const { request, cursor, recentEdits } = question;
    this.#services = services;
    this.#ms = room.allowedMs / 20;
    this.#request = {
      caller: request.caller,
      path: request.path,
      repository: request.repository,
      language: cursor.language.id,
      prefix: cursor.prefix,
      suffix: cursor.suffix,
      snippets: request.snippets ?? [],
      recentEdits,
      retrieval: request.overrides?.retrieval ?? services.cascade.routing.retrieval ?? true,
      budgetTokens: room.budgetTokens,
    };
  }

  async assemble(signal: AbortSignal): Promise<Context> {
    const { assembler, clock } = this.#services;
    const outcome = await withinTime({ clock, ms: this.#ms, signal }, (until) =>
      assembler.assemble(this.#request, until),
    );
    if (outcome.kind === "done") return outcome.value;
    const problem =
      outcome.kind === "late"
        ? "The context was not ready in time."
        : `Assembling the context failed: ${outcome.message}`;
    return { snippets: [], noSnippetsReason: problem, indexProblem: problem };
  }

  /** What the pinned snippets lack at this cursor, as much as `reader` can take in quickly. */
  async refine(
    { snippets: known, signal }: Pick<Inquiry, "snippets" | "signal">,
    reader: TierStatus,
    answer: RefineRequest["answer"],
  ): Promise<Refinement> {
    const { assembler, clock, cascade } = this.#services;
    if (!this.#request.retrieval || cascade.routing.secondSearch === false) return nothingNew;
    const steps = Math.round(((reader.model?.prefillTokensPerSecond ?? 0) * late.seconds) / late.stepTokens);
    const budgetTokens = Math.min(late.mostTokens, Math.max(1, steps) * late.stepTokens);
    const outcome = await withinTime({ clock, ms: this.#ms, signal }, (until) =>
      assembler.refine({ ...this.#request, answer, known, budgetTokens }, until),
    );
    return outcome.kind === "done" ? outcome.value : nothingNew;
  }
}

/** A tier that answers every keystroke reads late snippets only when it could not know the name without them. */
export function withTypedName({ snippets, definesTypedName }: Refinement): Extras {
  return definesTypedName ? { lateSnippets: snippets } : {};
}
