import { useRef, useState } from "preact/hooks";
import type { CompletionReply, CompletionRequest } from "#proto/completion";
import type { Feedback } from "#proto/feedback";
import { messageOf, send } from "../../server/api.ts";
import type { Ghost } from "./ghost.ts";

/** Runs a request with the playground's key, or with none when keys are off. */
export type AsDeveloper = <Result>(work: (key: string | undefined) => Promise<Result>) => Promise<Result>;

export type Answer = {
  reply: CompletionReply;
  roundTripMs: number;
  /** The reply whose model calls wrote the text. For a remainder, it is an earlier one. */
  origin: CompletionReply;
};

export type Completing = {
  answer: Answer | undefined;
  problem: string | undefined;
  pending: boolean;
  complete(request: CompletionRequest, signal: AbortSignal): Promise<Ghost | undefined>;
  report(feedback: Feedback): void;
};

/** Longer than an editor's, because a first look should not be an empty answer from a cold, slow machine. */
const deadlineMs = 15_000;

export function useCompleting(asDeveloper: AsDeveloper): Completing {
  const [answer, setAnswer] = useState<Answer>();
  const [problem, setProblem] = useState<string>();
  const [running, setRunning] = useState(0);
  const reported = useRef<Promise<unknown>>(Promise.resolve());

  /** In order, since a later report replaces an earlier one. A lost report is inferred by the server. */
  function report(body: Feedback): void {
    reported.current = reported.current
      .then(() => asDeveloper((key) => send("POST", "feedback", { body, key })))
      .catch(() => {});
  }

  async function complete(request: CompletionRequest, signal: AbortSignal): Promise<Ghost | undefined> {
    setRunning((count) => count + 1);
    try {
      // A rejection escalates the next request only if it arrives first.
      await reported.current;
      const startMs = performance.now();
      const body = { ...request, explain: true, deadlineMs };
      const response = await asDeveloper((key) => send("POST", "complete", { body, key, signal }));
      const reply: CompletionReply = await response.json();
      if (signal.aborted) return undefined;
      const roundTripMs = performance.now() - startMs;
      setAnswer((last) => ({
        reply,
        roundTripMs,
        origin: (reply.source === "remainder" && last?.origin) || reply,
      }));
      setProblem(undefined);
      if (!reply.text) return undefined;
      report({ id: reply.id, outcome: "shown" });
      return { id: reply.id, text: reply.text };
    } catch (error) {
      if (!signal.aborted) setProblem(messageOf(error));
      return undefined;
    } finally {
      setRunning((count) => count - 1);
    }
  }

  return { answer, problem, pending: running > 0, complete, report };
}
