import type { Drafter } from "../drafts/drafter.ts";
import type { Engine } from "../engines/engine.ts";
import type { Cores } from "../sharing/cores.ts";
import type { Job } from "./job.ts";
import { planPass } from "./pass-plan.ts";
import type { Slots } from "./slots.ts";
import { prepareTurns, type Running, resume, settleTurn } from "./turn.ts";

export type SchedulerParts = {
  engine: Engine;
  cores: Cores;
  slots: Slots;
  drafter: Drafter;
  chunkTokens: number;
  queueLength: number;
  now(): number;
  /** The engine's state is unknown after a failed pass, so nothing more is run on it. */
  onFault(error: unknown): void;
};

/** A pass is sized to take a fraction of a second. One that takes this long has hung. */
export const longestPassMs = 30_000;

/** Continuous batching: jobs join and leave between passes, and only then is the engine's cache touched. */
export class Scheduler {
  readonly #parts: SchedulerParts;
  #waiting: Job[] = [];
  #running: Running[] = [];
  #looping = false;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
  }

  canAdmit(): boolean {
    const jobs = [...this.#waiting, ...this.#running.map(({ job }) => job)];
    const live = jobs.filter((job) => !job.finished && !job.spec.warmUp);
    return live.length < this.#parts.engine.slots + this.#parts.queueLength;
  }

  admit(job: Job): void {
    this.#waiting = [...this.#waiting.filter((other) => !other.finished), job];
    if (!this.#looping) this.#loop().catch(this.#parts.onFault);
    else if (!job.spec.warmUp) this.#parts.cores.hurry();
  }

  async #loop(): Promise<void> {
    const { cores } = this.#parts;
    this.#looping = true;
    for (this.#turnOver(); this.#running.length > 0; this.#turnOver()) {
      const wait = cores.take(this.#running.every(({ job }) => job.spec.warmUp));
      if (wait) {
        await wait;
        this.#turnOver();
      }
      if (this.#running.length > 0) await this.#pass();
    }
    cores.rest();
    this.#looping = false;
  }

  /** A finished job leaves its tokens in the slot, so the next request keeps a cancelled one's prefill. */
  #turnOver(): void {
    const { slots } = this.#parts;
    do {
      for (const { job, slot } of this.#running) if (job.finished) slots.release(slot);
      this.#running = this.#running.filter(({ job }) => !job.finished);
      this.#waiting = this.#waiting.filter((job) => !job.finished && !this.#start(job));
      if (this.#waiting.some((job) => !job.spec.warmUp)) {
        this.#running.find(({ job }) => job.spec.warmUp)?.job.finish("cancelled");
      }
    } while (this.#running.some(({ job }) => job.finished));
  }

  #start(job: Job): boolean {
    const { slots, now } = this.#parts;
    const startMs = now();
    const slot = slots.take(job.spec.document);
    if (!slot) return false;
    this.#running.push({ job, slot });
    resume({ job, slot });
    job.work.prefillMs += now() - startMs;
    return true;
  }

  async #pass(): Promise<void> {
    const { engine, drafter, chunkTokens, now, onFault } = this.#parts;
    const startMs = now();
    const awaited = this.#running.filter(({ job }) => !job.spec.warmUp);
    const demands = (awaited.length > 0 ? awaited : this.#running.slice(0, 1)).map((running) => ({
      job: running,
      pending: running.job.spec.generation.tokens.length - running.slot.tokens.length,
    }));
    const turns = prepareTurns(planPass(demands, chunkTokens), engine, drafter);
    const hung = setTimeout(
      () => onFault(new Error("The engine has stopped computing.")),
      longestPassMs,
    ).unref();
    const rows = await engine.run(turns.map(({ part }) => part)).finally(() => clearTimeout(hung));
    for (const turn of turns) settleTurn(turn, rows.splice(0, turn.part.outputs), drafter);

    const passMs = now() - startMs;
    for (const { job, slot, prefillShare } of turns) {
      const { generation, warmUp } = job.spec;
      job.work.prefillMs += prefillShare * passMs;
      job.work.decodeMs += (1 - prefillShare) * passMs;
      if (prefillShare < 1) job.work.decodePasses++;
      if (generation.finish) job.finish(generation.finish);
      else if (warmUp && slot.tokens.length === generation.tokens.length) job.finish("length");
    }
  }
}
