import type { AssembleRequest, Context, Refinement, RefineRequest } from "#proto/assembler";
import type { Services } from "../consultation.ts";
import type { Question } from "../question.ts";
import { withinTime } from "./time-limit.ts";

const nothingNew: Refinement = { snippets: [], definesTypedName: false };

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

  async refine(
    query: Pick<RefineRequest, "answer" | "known" | "budgetTokens">,
    signal: AbortSignal,
  ): Promise<Refinement> {
    const { assembler, clock, cascade } = this.#services;
    if (!this.#request.retrieval || cascade.routing.secondSearch === false) return nothingNew;
    const outcome = await withinTime({ clock, ms: this.#ms, signal }, (until) =>
      assembler.refine({ ...this.#request, ...query }, until),
    );
    return outcome.kind === "done" ? outcome.value : nothingNew;
  }
}
