import { useRef, useState } from "preact/hooks";
import { messageOf } from "./api.ts";

export type Action = {
  busy: boolean;
  problem?: string | undefined;
  /** Does nothing while an earlier run is under way, so that a double click changes things once. */
  run(work: () => Promise<unknown>): Promise<void>;
};

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const running = useRef(false);
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: messageOf(error) });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}
