import { CompletionReply, type CompletionRequest } from "#proto/completion";
import { TandemError } from "#proto/errors";
import { limits } from "#proto/limits";
import type { ModelFacts } from "#proto/pool";
import { Status } from "#proto/router";
import type { Ask } from "../replay.ts";
import { sum } from "../statistics.ts";
import { Client } from "./client.ts";
import { peakResidentMb } from "./memory.ts";
import { type Launch, Program } from "./program.ts";

/** The sum of two peaks that need not coincide, with shared libraries counted twice: an upper bound. */
export type Memory = { peakMb: number; weightsMb: number; cacheMb: number };

export type Tandem = {
  model: ModelFacts;
  ask(shape: Pick<CompletionRequest, "lines" | "overrides">): Ask;
  memory(): Promise<Memory>;
};

export async function withTandem<T>(launch: Launch, use: (tandem: Tandem) => Promise<T>): Promise<T> {
  const program = new Program("Tandem", launch);
  let client: Client | undefined;
  try {
    client = new Client(await program.waitFor((output) => /listening on (http\S+)\s/.exec(output)?.[1]));
    return await use(await connect(client, program));
  } finally {
    client?.close();
    await program.stop();
  }
}

async function connect(client: Client, program: Program): Promise<Tandem> {
  const { model, pid, state } = Status.parse((await client.send("/tandem/v1/status")).body).tiers.small;
  if (!model) throw new TandemError("not-ready", `Tandem is listening, but its model is ${state}.`);
  return {
    model,
    ask: (shape) => async (cursor, path) => {
      // The longest deadline, because an answer cut short would pass for a fast one.
      const request: CompletionRequest = { ...cursor, ...shape, path, deadlineMs: limits.maxDeadlineMs };
      const { body, wallMs } = await client.send("/tandem/v1/complete", request);
      const { text, calls, reason } = CompletionReply.parse(body);
      if (calls.length === 0 && ["busy", "unavailable"].includes(reason)) {
        throw new TandemError("not-ready", `Tandem's model refused a request: ${reason}.`);
      }
      return {
        text,
        wallMs,
        afterFirstTokenMs: calls.at(-1)?.afterFirstTokenMs ?? 0,
        engineMs: sum(calls.map((call) => call.prefillMs + call.decodeMs)),
        promptTokens: sum(calls.map((call) => call.promptTokens)),
        cachedTokens: sum(calls.map((call) => call.cachedTokens)),
        outputTokens: sum(calls.map((call) => call.outputTokens)),
      };
    },
    memory: async () => ({
      peakMb: (await peakResidentMb(program.pid)) + (await peakResidentMb(pid)),
      weightsMb: model.weightsMb,
      cacheMb: model.cacheMb,
    }),
  };
}
