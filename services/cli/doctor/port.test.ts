import { expect, onTestFinished, test } from "vitest";
import { closedPort, occupyPort } from "../../../e2e/testing/ports.ts";
import { startScriptedServer } from "../../router/http/testing/scripted-server.ts";
import { judgePort } from "./port.ts";

test("a free port is fine", async () => {
  expect((await judgePort("127.0.0.1", await closedPort())).state).toBe("ok");
});

test("a port held by Tandem itself is only a warning", async () => {
  const { port, url } = await startScriptedServer();
  expect(await judgePort("127.0.0.1", port)).toEqual({
    state: "warning",
    detail: `a Tandem server is already running at ${url}`,
  });
});

test("a port held by another program fails", async () => {
  const { port, release } = await occupyPort();
  onTestFinished(async () => void (await release()));
  await expect(judgePort("127.0.0.1", port)).rejects.toThrow("already in use");
});
