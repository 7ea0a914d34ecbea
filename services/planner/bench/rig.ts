import { basename } from "node:path";
import type { ModelFacts } from "#proto/pool";
import type { Ask } from "./replay.ts";
import type { Client } from "./servers/client.ts";
import { withLlamaServer } from "./servers/llama-server.ts";
import type { Launch } from "./servers/program.ts";
import { type Memory, type Tandem, withTandem } from "./servers/tandem.ts";
import type { Markers } from "./setup.ts";

export type RigOptions = {
  modelPath: string;
  launchTandem(markers: Markers): Launch;
  llamaServer: string;
  llamaArgs: readonly string[];
  progress(line: string): void;
  signal: AbortSignal;
};

const progressEveryMs = 15_000;

/** Starts a fresh server for each run, one at a time, on the same weights and threads. */
export class Rig {
  readonly #options: RigOptions;
  readonly model: ModelFacts;
  /** One reading for each run of Tandem, taken at its end. */
  readonly memory: (Memory & { run: string })[] = [];

  /** Asks Tandem first how many threads it takes, and whether the model has markers. */
  static async open(options: RigOptions): Promise<Rig> {
    options.progress(`loading ${basename(options.modelPath)}`);
    const launch = { ...options.launchTandem("own"), signal: options.signal };
    return new Rig(options, await withTandem(launch, async ({ model }) => model));
  }

  private constructor(options: RigOptions, model: ModelFacts) {
    this.#options = options;
    this.model = model;
  }

  get fimMarkers(): Markers {
    return this.model.family === "none" ? "declared" : "own";
  }

  tandem<T>(run: string, markers: Markers, use: (tandem: Tandem) => Promise<T>): Promise<T> {
    this.#options.progress(run);
    const launch = { ...this.#options.launchTandem(markers), signal: this.#options.signal };
    return withTandem(launch, async (tandem) => {
      const counted = this.#counter(run);
      const result = await use({ ...tandem, ask: (shape) => counted(tandem.ask(shape)) });
      this.memory.push({ run, ...(await tandem.memory()) });
      return result;
    });
  }

  llama<T>(
    run: string,
    markers: Markers,
    connect: (client: Client) => Ask,
    use: (ask: Ask) => Promise<T>,
  ): Promise<T> {
    const { llamaServer: file, modelPath, llamaArgs: args, progress, signal } = this.#options;
    progress(run);
    const setup = {
      file,
      modelPath,
      args,
      signal,
      threads: this.model.threads,
      declareMarkers: markers === "declared",
    };
    return withLlamaServer(setup, (client) => use(this.#counter(run)(connect(client))));
  }

  #counter(run: string): (ask: Ask) => Ask {
    let requests = 0;
    let reportedMs = performance.now();
    return (ask) => async (cursor, path) => {
      const answer = await ask(cursor, path);
      requests++;
      if (performance.now() - reportedMs > progressEveryMs) {
        this.#options.progress(`${run}: ${requests} requests`);
        reportedMs = performance.now();
      }
      return answer;
    };
  }
}
