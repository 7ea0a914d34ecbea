import { expect, test } from "vitest";
import type { RequestLine } from "#proto/telemetry";
import { createLog, type LogOptions } from "./log.ts";

function open(options: Partial<LogOptions>) {
  const lines: string[] = [];
  const defaults = {
    format: "json",
    requests: "slow",
    slowMs: 100,
    role: "pool",
    instance: "pool-1",
  } as const;
  return { lines, log: createLog({ ...defaults, ...options, write: (line) => lines.push(line) }) };
}

test.each<[Partial<LogOptions>, Partial<RequestLine>, string[]]>([
  [{}, {}, []],
  [{ requests: "all" }, {}, ["info"]],
  [{}, { durationMs: 100 }, ["warn"]],
  [{}, { failed: true }, ["error"]],
  [{ role: "serve" }, { failed: true }, []],
  [{ role: "serve" }, { failed: true, event: "completion" }, ["error"]],
])("with %j, a request with %j is logged as %j", (options, changes, levels) => {
  const { log, lines } = open(options);
  const line = { event: "generate", requestId: "id", traceId: "t", durationMs: 99, failed: false } as const;
  log.request({ ...line, describe: () => ({ message: "m" }), ...changes });
  expect(lines.map((each) => JSON.parse(each).level)).toEqual(levels);
});

test("a message of several lines is one line of JSON", () => {
  const { log, lines } = open({});
  log.say('warning: a\n"b"');
  expect(lines.join()).not.toContain("\n");
  expect(JSON.parse(lines.join())).toMatchObject({
    level: "warn",
    role: "pool",
    instance: "pool-1",
    message: 'a\n"b"',
  });
});
