import { expect, type TestContext, test } from "vitest";
import { until } from "#infra/nats/testing/toy";
import type { Index } from "#proto/repositories";
import { createAssembler } from "#services/assembler/assembler";
import { memoryIndex } from "#services/assembler/testing/memory-index";
import { requestAt } from "#services/assembler/testing/requests";
import { describeInEachWiring, never } from "./wirings.ts";

const definition = { path: "shop/tax.py", text: "def frobnicate_quux(amount, region):" };
const facts = { snapshot: "s1", root: "/srv/shop", remotes: ["https://example.com/shop.git"] };
const shop = memoryIndex({ shop: { [definition.path]: `${definition.text}\n    pass` } }, { shop: facts });
const caller = { tenant: "acme", user: "dev" };
const importing = requestAt("from .tax import frobnicate_quux\nx = █", { caller, path: "shop/new.py" });

describeInEachWiring("an assembler", (wire) => {
  function start(context: TestContext, index: Index = shop) {
    const indexes = { of: (tenant: string) => (tenant === "acme" ? index : memoryIndex({})) };
    return wire.assembler(context, { assembler: createAssembler({ indexes, patienceMs: 60_000 }), indexes });
  }

  test("finds an imported name, only for callers who may read it", async (context) => {
    const { assembler } = await start(context);
    const found = async (changes: object) =>
      (await assembler.assemble({ ...importing, ...changes }, never)).snippets;
    expect(await found({})).toEqual([
      { path: definition.path, text: expect.stringContaining(definition.text) },
    ]);
    expect(await found({ caller: { ...caller, tenant: "other" } })).toEqual([]);
    expect(await found({ caller: { ...caller, repositories: [] } })).toEqual([]);
    expect(await found({ exclusions: { excludedPaths: ["tax.py"], excludedLanguages: [] } })).toEqual([]);
    expect(await found({ retrieval: false })).toEqual([]);
  });

  test("defines the name being typed", async (context) => {
    const { assembler } = await start(context);
    const request = {
      ...importing,
      prefix: "x = frob",
      answer: { text: "ble()", confidence: 0.3 },
      known: [],
    };
    expect(await assembler.refine(request, never)).toEqual({
      snippets: [definition],
      definesTypedName: true,
    });
  });

  test("takes an editor's snippets of any size and form", async (context) => {
    const { assembler } = await start(context);
    const snippets = [
      { path: "a.ts", text: "a('\udcc1');\r\nb();" },
      { path: "b.ts", text: "line();\n".repeat(400_000) },
    ];
    expect(
      (await assembler.assemble(requestAt("", { snippets, budgetTokens: 10_000 }), never)).snippets,
    ).toEqual([
      { path: "a.ts", text: "a('\ufffd');\nb();" },
      { path: "b.ts", text: "line();\n".repeat(500) },
    ]);
  });

  test("lists each tenant's own repositories", async (context) => {
    const { indexes } = await start(context);
    expect(await indexes.of("acme").repositories()).toMatchObject([
      { name: "shop", state: "ready", ...facts },
    ]);
    expect(await indexes.of("other").repositories()).toEqual([]);
  });

  test("hands over the editor's snippets when it is stopped during a search", async (context) => {
    let isAsked = false;
    const repositories = (): Promise<never> => {
      isAsked = true;
      return new Promise(() => {});
    };
    const { assembler } = await start(context, { ...shop, repositories });
    const [stop, snippets] = [new AbortController(), [{ path: "a.py", text: "a = 1" }]];
    const assembled = assembler.assemble({ ...importing, snippets }, stop.signal);
    await until(() => expect(isAsked).toBe(true));
    stop.abort();
    expect(await assembled).toMatchObject({ snippets, indexProblem: expect.any(String) });
  });
});
