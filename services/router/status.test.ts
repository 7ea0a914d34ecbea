import { expect, test } from "vitest";
import { localCaller } from "#proto/caller";
import { createRouter } from "./router.ts";
import { openReplay } from "./testing/replay.ts";

test("the status has both tiers, the routing, and the default tenant's repositories without their places", async () => {
  const shown = { name: "shop", state: "ready", snapshot: "one", files: 2 };
  const repository = { ...shown, root: "/code/shop", remotes: ["git.example.test/shop"] };
  const indexes = {
    of: (tenant) => ({ repositories: async () => (tenant === "default" ? [repository] : []) }),
  };
  const { router, type } = openReplay({ indexes });
  await type(0, "x = ");
  const { tiers, routing, repositories } = await router.status();
  expect(tiers).toEqual({ small: { state: "ready" }, large: { state: "ready" } });
  expect(routing).toMatchObject({ policy: "gain", dial: 0.48, requests: 1 });
  expect(repositories).toEqual([shown]);
});

test("with no large tier and a broken index, there is still a status and an answer", async () => {
  const indexes = { of: () => ({ repositories: () => Promise.reject(new Error("damaged")) }) };
  const { small, assembler, type } = openReplay({ indexes });
  const status = await createRouter({ small, assembler, indexes }).status();
  expect([status.tiers.large, status.repositories]).toEqual([{ state: "off" }, undefined]);
  for (const ms of [0, 10]) expect((await type(ms, "x = ")).source).toBe("small");
});

test("a lone tier's requests are counted", async () => {
  const { small, assembler } = openReplay();
  const router = createRouter({ small, assembler });
  await router.complete({ caller: localCaller, prefix: "x = " }, new AbortController().signal);
  expect((await router.status()).routing.requests).toBe(1);
});
