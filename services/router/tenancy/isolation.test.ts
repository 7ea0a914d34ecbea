import { expect, test, vi } from "vitest";
import { createAssembler } from "#services/assembler/assembler";
import { memoryIndex } from "#services/assembler/testing/memory-index";
import { idleMs } from "../pinned-context.ts";
import { callerOf, openTenants } from "../testing/tenants.ts";

const repositories = {
  a: memoryIndex(
    {
      open: {
        "tax.js": "function computeTaxOPEN(amount) {",
        "legal/tax.js": "function computeTaxLEGAL(law) {",
      },
      VAULT: { "rate.js": "function computeTaxVAULT(rate) {" },
    },
    { VAULT: { state: "failed", problem: "VAULT is gone" } },
  ),
  b: memoryIndex({ open: { "tax.js": "function computeTaxOTHER(amount) {" } }),
};
const indexes = { of: (tenant) => repositories[tenant] };
const openIndexed = (policy = {}) =>
  openTenants(policy, { indexes, assembler: createAssembler({ indexes }) });
const canariesIn = (...seen) =>
  [...new Set(JSON.stringify(seen).match(/OPEN|LEGAL|VAULT|OTHER|UNSAVED/g))].sort();
const typing = { prefix: "total = computeTa", explain: true, trigger: "manual" };

test.each([
  [callerOf("a"), undefined, ["LEGAL", "OPEN", "VAULT"]],
  [callerOf("a", "dev", ["open"]), undefined, ["LEGAL", "OPEN"]],
  [callerOf("a", "dev", ["open"]), "vault", []],
  [callerOf("a", "dev", []), undefined, []],
  [callerOf("b"), undefined, ["OTHER"]],
])("%j, asking for %s, learns of %j alone", async (caller, repository, canaries) => {
  const { ask, router, large } = await openIndexed();
  await ask(typing);
  const reply = await ask({ ...typing, caller, repository });
  expect(canariesIn(reply, large.asked.at(-1))).toEqual(canaries);
  const names = (await router.status({ caller })).repositories.map(({ name }) => name);
  expect(names).toEqual(caller.repositories ?? (caller.tenant === "a" ? ["open", "VAULT"] : ["open"]));
});

test.each([
  [callerOf("a"), ["UNSAVED"]],
  [callerOf("a", "other"), []],
  [callerOf("a", "dev", ["open"]), []],
  [callerOf("b"), []],
])("of one developer's unsaved text, %j gets %j", async (caller, canaries) => {
  const { ask, router, small, events } = await openTenants();
  await ask({ prefix: "const " });
  const { id } = await ask({ prefix: "const UNSAVED = " });
  await ask({ caller, path: "b.js" });
  expect(canariesIn(small.asked.at(-1))).toEqual(canaries);
  const same = canaries.length > 0;
  await ask({ caller, prefix: "const UNSAVED = z" });
  expect(small.asked.at(-1).document === small.asked[0].document).toBe(same);
  expect(await router.feedback({ caller, id, outcome: "accepted" })).toBe(same);
  expect(canariesIn(await events("completion"), await events("outcome"))).toEqual([]);
});

test.each([
  [{ excludedPaths: ["legal/"] }, { path: "C:\\shop\\legal\\a.js" }, "excluded"],
  [{ excludedLanguages: ["sql"] }, { path: undefined, language: "sql" }, "excluded"],
  [{ excludedLanguages: ["sql"] }, { path: "a.sql", overrides: { tier: "small" } }, "excluded"],
  [{ requirePath: true }, { path: undefined }, "path-required"],
])("under %j, %j is answered as %s", async (policy, fields, reason) => {
  const { ask, small } = await openTenants(policy);
  expect([await ask(fields), small.asked]).toMatchObject([{ text: "", reason }, []]);
  expect((await ask()).source).toBe("small");
  expect((await ask({ ...fields, caller: callerOf("b") })).source).toBe("small");
});

test("a policy may forbid overrides", async () => {
  const { ask } = await openTenants({ allowOverrides: false });
  await expect(ask({ overrides: { healing: false } })).rejects.toMatchObject({ code: "forbidden" });
  expect((await ask({ overrides: {} })).source).toBe("small");
});

test("a new exclusion bars index hits, the editor's snippets, recent edits and what was pinned", async () => {
  const { ask, small, large, setPolicy } = await openIndexed();
  const snippets = [{ path: "/shop/legal/b.js", text: "const OTHER = 1;" }];
  for (const prefix of ["const ", "const computeTaxUNSAVED = "]) await ask({ path: "legal/c.js", prefix });
  await ask({ prefix: "total = computeT", snippets });
  expect(canariesIn(small.asked.at(-1))).toEqual(["LEGAL", "OPEN", "OTHER", "UNSAVED"]);
  await setPolicy({ excludedPaths: ["/legal/"] });
  for (const pool of [small, large]) pool.asked.length = 0;
  await vi.advanceTimersByTimeAsync(idleMs);
  await ask({ prefix: "total = computeTa", snippets });
  await ask({ ...typing, snippets });
  expect(canariesIn(small.asked, large.asked)).toEqual(["OPEN", "VAULT"]);
});

test("a caller's status has their tenant alone, and the operator's sums all", async () => {
  const { ask, router } = await openTenants();
  await router.feedback({ caller: callerOf("a"), id: (await ask()).id, outcome: "accepted" });
  for (const path of ["1.js", "2.js"]) await ask({ caller: callerOf("b"), path });
  const view = async (caller) => {
    const { tiers, routing, outcomes } = await router.status({ caller });
    return [tiers.small.pid, routing.requests, outcomes.explicit.accepted];
  };
  expect(await view(callerOf("a"))).toEqual([undefined, 1, 1]);
  expect(await view(callerOf("b"))).toEqual([undefined, 2, 0]);
  expect(await view(undefined)).toEqual([4242, 3, 1]);
});

test.each([
  ["suspended", (directory) => directory.putTenant("a", {}, true), "tenant-suspended", []],
  ["deleted", (directory) => directory.removeTenant("a"), "unauthorized", ["a"]],
])("a %s tenant's requests end and its text is dropped", async (_, change, code, forgotten) => {
  const { ask, access, directory, small, large, events, setPolicy } = await openTenants();
  for (const prefix of ["const ", "const UNSAVED = "]) await ask({ path: "c.js", prefix });
  small.mode = "waits";
  const [ended, other] = [ask().catch((error) => error.code), ask({ caller: callerOf("b") })];
  await vi.advanceTimersByTimeAsync(0);
  change(directory);
  await access.refresh();
  expect([await ended, small.forgotten, large.forgotten]).toEqual([code, forgotten, forgotten]);
  expect((await events("completion")).at(-1)).toMatchObject({
    answered: false,
    cancelled: true,
    reason: code,
  });
  await expect(ask()).rejects.toMatchObject({ code });
  small.mode = "answers";
  small.release();
  expect((await other).source).toBe("small");
  await setPolicy({});
  await ask();
  expect(canariesIn(small.asked.at(-1))).toEqual([]);
});
