import type { Stretch } from "../case.ts";
import type { CaseResult, Results } from "../results.ts";
import type { Run } from "../rig.ts";
import { runProgram } from "../scoring/program.ts";
import { play } from "../stage/play.ts";
import { arms } from "./arms.ts";

export type PublicSet = { name: string; unknownRetriever?: boolean | undefined; stretches: Stretch[] };

/** First tries only. With `runPrograms`, the text that each arm showed is run, all of it, in the case's program. */
export async function playPublicSet(
  run: Run,
  { name, unknownRetriever, stretches }: PublicSet,
  runPrograms: boolean,
): Promise<Results["publicSets"][number]> {
  const variants = {
    small: { ...arms.small, secondTry: false },
    large: { ...arms.large, secondTry: false },
    confidence: { ...arms.confidence, secondTry: false },
    gain: arms.gain,
  };
  const cases: CaseResult[] = [];
  for await (const { facts, case: played, by } of play(run, { task: name, stretches, variants })) {
    const program = runPrograms ? played.program : undefined;
    const verdicts = new Map([["", false]]);
    for (const { trial, reply } of program ? Object.values(by) : []) {
      const { text } = reply;
      if (!verdicts.has(text))
        verdicts.set(text, await runProgram(`${program?.before}${text}${program?.after}`, run.signal));
      run.signal.throwIfAborted();
      trial.first.passed = verdicts.get(text);
    }
    cases.push({
      ...facts,
      arms: Object.fromEntries(Object.entries(by).map(([arm, { trial }]) => [arm, trial])),
    });
  }
  return { name, unknownRetriever, cases };
}
