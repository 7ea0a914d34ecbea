import { afterEach, expect, it, vi } from "vitest";
import { createWatcher } from "./watcher.ts";

afterEach(() => vi.useRealTimers());

it("gives its watches back at the system's limit, says so once, and looks every few seconds", () => {
  vi.useFakeTimers();
  const [onChange, onLimit, close] = [vi.fn(), vi.fn(), vi.fn()];
  const handle = { close, on: () => handle };
  const watch = (folder: string) => {
    if (folder === "/r") return handle;
    throw Object.assign(new Error("limit"), { code: "ENOSPC" });
  };
  const watcher = createWatcher({ onChange, onLimit, watch: watch as never });
  for (let run = 1; run <= 3; run++) {
    watcher.follow({ folders: ["/r", "/r/a"], ignored: [] }, 100);
    vi.advanceTimersByTime(2_000);
    expect(onChange).toHaveBeenCalledTimes(run);
  }
  expect(close).toHaveBeenCalledOnce();
  expect(onLimit.mock.calls).toEqual([["the system has no more watches to give (ENOSPC)"]]);
});

it("gathers a burst into one look, and passes over ignored files", () => {
  vi.useFakeTimers();
  const onChange = vi.fn();
  const watch = vi.fn((..._: unknown[]) => ({ on: () => ({ close() {} }) }));
  createWatcher({ onChange, onLimit() {}, watch: watch as never }).follow(
    { folders: ["/r"], ignored: ["/r/a.log"] },
    0,
  );
  const emit = watch.mock.calls[0]?.[2] as (type: string, name: string) => void;
  const looksAfter = (...names: string[]): number => {
    onChange.mockClear();
    for (const name of names) emit("change", name);
    vi.advanceTimersByTime(1_000);
    return onChange.mock.calls.length;
  };
  expect([looksAfter(), looksAfter("a.log"), looksAfter("a.py", "b.py")]).toEqual([1, 0, 1]);
});
