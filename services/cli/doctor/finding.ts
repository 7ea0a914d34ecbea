import { describeFailure } from "../terminal/failure.ts";

/** `failed`: `serve` would not work. `warning`: it would, but slowly or only after a download. */
export type Verdict = { state: "ok" | "warning" | "failed" | "skipped"; detail: string };
export type Finding = { name: string } & Verdict;

/** A check that throws has failed, and the others still run. */
export async function check(name: string, judge: () => Verdict | Promise<Verdict>): Promise<Finding> {
  try {
    return { name, ...(await judge()) };
  } catch (error) {
    return { name, state: "failed", detail: describeFailure(error) };
  }
}
