import { useEffect, useState } from "preact/hooks";
import { messageOf, type Query } from "./api.ts";

export type Loading<Value> = {
  /** The last that arrived. It stays while the next is on its way, so that a page does not flicker. */
  value?: Value | undefined;
  problem?: string | undefined;
  pending: boolean;
  reload(): void;
};

/** Loads again when an input changes, and after `pollMs` if that gives a number. An outdated load is aborted. */
export function useLoading<Value>(
  load: (signal: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  pollMs?: (value: Value | undefined) => number | undefined,
): Loading<Value> {
  const [state, setState] = useState<Omit<Loading<Value>, "reload">>({ pending: true });
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    const abort = new AbortController();
    let timer: number | undefined;
    const run = async (): Promise<void> => {
      const result: { value?: Value; problem?: string } = await load(abort.signal).then(
        (value) => ({ value }),
        (error) => ({ problem: messageOf(error) }),
      );
      if (abort.signal.aborted) return;
      setState({ ...result, pending: false });
      const delayMs = pollMs?.(result.value);
      if (delayMs !== undefined) timer = setTimeout(run, delayMs);
    };
    setState(({ value }) => ({ value, pending: true }));
    run();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [...inputs, reloads]);

  return { ...state, reload: () => setReloads((count) => count + 1) };
}

export const pageSize = 25;

export type Paging<Page> = Loading<Page> & {
  search: string;
  setSearch(search: string): void;
  /** Counts from 0. */
  page: number;
  back?: (() => void) | undefined;
  forward?: (() => void) | undefined;
};

/** One page at a time, searched by the server, so that a list's length does not matter to the browser. */
export function usePaging<Page extends { next?: string | undefined }>(
  load: (query: Query, signal: AbortSignal) => Promise<Page>,
): Paging<Page> {
  const [{ search, cursors }, setPlace] = useState({ search: "", cursors: [] as string[] });
  const after = cursors.at(-1);
  const loading = useLoading((signal) => load({ search, after, limit: pageSize }, signal), [search, after]);
  const next = loading.value?.next;
  const turn = (to: string[]) => (): void => {
    if (!loading.pending) setPlace({ search, cursors: to });
  };
  return {
    ...loading,
    search,
    setSearch: (text) => setPlace({ search: text, cursors: [] }),
    page: cursors.length,
    back: after === undefined ? undefined : turn(cursors.slice(0, -1)),
    forward: next === undefined ? undefined : turn([...cursors, next]),
  };
}
