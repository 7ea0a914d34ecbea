import { randomUUID } from "node:crypto";
import type { Assembler } from "#proto/assembler";
import { type Caller, localCaller } from "#proto/caller";
import type { Indexes } from "#proto/repositories";
import type { Stretch } from "../case.ts";
import { digest } from "../digest.ts";
import type { Rig } from "../rig.ts";
import { hideTargets } from "./hidden-index.ts";

type Scene = { indexes: Indexes; assembler: Assembler; found: Map<string, Promise<unknown>> };

/**
 * What routers may know while a stretch is played. A router lasts for a whole part, since its dial follows
 * recent traffic, so what it holds here leads to the current stretch.
 */
export class Stage {
  readonly #rig: Rig;
  #scene: Scene | undefined;

  readonly indexes: Indexes = { of: (tenant) => this.#current.indexes.of(tenant) };

  readonly assembler: Assembler = {
    assemble: (request, signal) => this.#current.assembler.assemble(request, signal),
    refine: (request, signal) => this.#current.assembler.refine(request, signal),
  };

  /** Makes each search once, however many arms ask for it. */
  readonly sharedAssembler: Assembler = {
    assemble: (request, signal) => this.#once(request, () => this.assembler.assemble(request, signal)),
    refine: (request, signal) => this.#once(request, () => this.assembler.refine(request, signal)),
  };

  constructor(rig: Rig) {
    this.#rig = rig;
  }

  /** Returns a new developer, whose recent edits cannot hold a target. The assembler is new, as it may cache. */
  enter(stretch: Stretch): Caller {
    const indexes: Indexes = { of: (tenant) => hideTargets(this.#rig.indexes.of(tenant), stretch) };
    this.#scene = { indexes, assembler: this.#rig.createAssembler(indexes), found: new Map() };
    return { tenant: localCaller.tenant, user: randomUUID() };
  }

  get #current(): Scene {
    if (!this.#scene) throw new Error("A router searched before any stretch was entered.");
    return this.#scene;
  }

  async #once<Found>(request: object, search: () => Promise<Found>): Promise<Found> {
    const [{ found }, key] = [this.#current, digest(request)];
    if (!found.has(key)) found.set(key, search());
    return structuredClone(await found.get(key)) as Found;
  }
}
