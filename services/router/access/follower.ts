import type { CopyPage } from "#proto/bus/router";
import type { Clock } from "#proto/clock";
import type { Directory, DirectoryChanges, Spending } from "#proto/directory";
import { askStore } from "../patience.ts";
import { DirectoryCopy } from "./directory-copy.ts";

export type Borrowed = { copy: DirectoryCopy; cursor: string; readAtMs: number };

/** Other routers. Neither method rejects. */
export type Lenders = {
  copy(signal: AbortSignal): Promise<Borrowed | undefined>;
  spending(signal: AbortSignal): Promise<Spending[] | undefined>;
};

export type Source = {
  directory: Directory;
  lenders?: Lenders | undefined;
  clock: Clock;
  signal: AbortSignal;
  say: (message: string) => void;
};

const pageMs = 5000;

/** Keeps a copy of the directory up to date. */
export class Follower {
  /** Absent until the directory has been read to its end once. */
  copy: DirectoryCopy | undefined;
  /** When the last complete reading began. */
  readAtMs = Number.NEGATIVE_INFINITY;
  failing = false;
  pagesRead = 0;
  readonly #source: Source;
  readonly #onChange: (tenant: string) => void;
  #cursor: string | undefined;
  /** It differs from `#cursor` while a new copy is being read. */
  #copyCursor = "";
  /** It replaces `copy` only once it is whole, or valid keys would be refused meanwhile. */
  #fresh: DirectoryCopy | undefined = new DirectoryCopy();

  constructor(source: Source, onChange: (tenant: string) => void) {
    this.#source = source;
    this.#onChange = onChange;
  }

  async catchUp(): Promise<void> {
    const { directory, lenders, clock, signal, say } = this.#source;
    if (!this.copy && lenders) this.#adopt(await lenders.copy(signal));
    const startMs = clock.now();
    for (let more = true; more; ) {
      const page = await askStore({ clock, ms: pageMs, signal }, (until) =>
        directory.changes({ since: this.#cursor }, until),
      );
      if (signal.aborted) return;
      if ("problem" in page) {
        if (!this.failing) say(`Cannot read the tenants and keys, and will keep trying: ${page.problem}.`);
        this.failing = true;
        return;
      }
      this.#apply(page.value);
      more = page.value.more;
    }
    if (this.failing) say("The tenants and keys can be read again.");
    this.failing = false;
    this.readAtMs = startMs;
  }

  lend(offset: number): CopyPage | undefined {
    const ageMs = this.#source.clock.now() - this.readAtMs;
    return this.copy && Number.isFinite(ageMs)
      ? { cursor: this.#copyCursor, ageMs, ...this.copy.page(offset) }
      : undefined;
  }

  #adopt(borrowed: Borrowed | undefined): void {
    if (!borrowed) return;
    this.copy = borrowed.copy;
    this.readAtMs = borrowed.readAtMs;
    this.#cursor = this.#copyCursor = borrowed.cursor;
    this.#fresh = undefined;
    for (const tenant of this.copy.tenants.keys()) this.#onChange(tenant);
  }

  #apply(page: DirectoryChanges): void {
    this.pagesRead++;
    this.#cursor = page.cursor;
    if (page.reset) this.#fresh = new DirectoryCopy();
    (this.#fresh ?? this.copy)?.apply(page);
    let changed = [...page.tenants.map(({ tenant }) => tenant), ...page.removedTenants];
    if (this.#fresh) {
      if (page.more) return;
      changed = [...(this.copy?.tenants.keys() ?? []), ...this.#fresh.tenants.keys()];
      this.copy = this.#fresh;
      this.#fresh = undefined;
    }
    this.#copyCursor = page.cursor;
    for (const tenant of new Set(changed)) this.#onChange(tenant);
  }
}
