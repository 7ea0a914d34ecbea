import { expect, test } from "vitest";
import { finish, timedPool, useVirtualTime } from "../testing/virtual-time.ts";

useVirtualTime();

test("a call's wait is the work done for those ahead of it, even when its time runs out", async () => {
  const { ask } = await timedPool({ slots: 1 });
  const asks = [{}, {}, { deadlineMs: 5 }].map((fields, index) =>
    ask({ document: `${index}`, prefix: `value${index} = f(x);\n`, ...fields }),
  );
  const [first, second, late] = (await finish(Promise.all(asks))).map(({ call }) => call);
  expect(first.queueMs).toBe(0);
  expect(second.queueMs).toBeGreaterThan(0);
  expect(second.queueMs).toBeCloseTo(first.prefillMs + first.decodeMs);
  expect(late).toMatchObject({ queueMs: 5, prefillMs: 0 });
});
