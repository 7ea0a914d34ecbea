import { expect, test, vi } from "vitest";
import { startScriptedServer } from "../http/testing/scripted-server.ts";
import { openReplay } from "../testing/replay.ts";
import { clients, continueStops } from "./testing/clients.ts";
import { fromLlamaVim, fromLlamaVscode } from "./testing/llama-plugins.ts";

/** The real router behind the real server, over scripted tiers and in virtual time. */
async function open(says = ({ prefix }) => (prefix.endsWith(";") ? "\nnext(line);" : "getName(id);")) {
  const replay = openReplay({ says });
  const server = await startScriptedServer(replay.router);
  async function infill(ms, body) {
    await replay.clock.advance(ms);
    return (await server.post("/infill", body)).body.content;
  }
  return { ...replay, server, infill };
}

const ahead = (prefix, suffix = "\n") => fromLlamaVim(prefix, suffix, { prefetch: true });
const taken = "x = getName(id);";

// biome-ignore format: a table reads best with one row a line
test.each([
  ["llama.vim's late prefetch", [ahead(taken)], {}],
  ["its repeat", [ahead(taken), ahead(taken)], {}],
  ["typing against the suggestion after it", [ahead(taken), fromLlamaVim("x = s")], { "inferred.rejected": 1 }],
  ["the next prefetch, which shows that Tab was pressed", [ahead(taken), ahead(`${taken}\nnext(line);`)], { "inferred.accepted": 1 }],
  ["llama.vim at the real cursor", [fromLlamaVim(taken)], { "inferred.accepted": 1 }],
  ["llama.vscode's unmarked prefetch", [fromLlamaVscode(taken)], {}],
  ["typing on from it", [fromLlamaVscode(taken), fromLlamaVscode(`${taken}\nn`)], { "inferred.accepted": 1 }],
  ["a warm-up that holds the suggestion", [{ ...fromLlamaVim(taken), n_predict: 0 }], {}],
])("after %s", async (_, bodies, expected) => {
  const { infill, outcomes } = await open();
  expect(await infill(0, fromLlamaVim("x = "))).toBe("getName(id);");
  for (const body of bodies) await infill(900, body);
  expect(await outcomes()).toEqual(expected);
});

test("llama.vim's garbled prefetch before a closer is no rejection", async () => {
  const { infill, outcomes, large } = await open(() => "user.name");
  await infill(0, fromLlamaVim("log(", ")\n"));
  await infill(900, ahead("log()user.name)"));
  expect(await infill(900, fromLlamaVim("log(us", ")\n"))).toBe("er.name");
  expect([await outcomes(), large.asked]).toEqual([{}, []]);
});

test("on a line of white space the reply brings the indentation, and typing follows it", async () => {
  const { infill, small } = await open(() => "    return total");
  expect(await infill(0, fromLlamaVim("def f():\n    total = 1\n    "))).toBe("    return total");
  expect(await infill(300, fromLlamaVim("def f():\n    total = 1\n    re"))).toBe("turn total");
  expect(small.asked).toHaveLength(1);
});

test("a warm-up with no text fills the cache for the last place, and the suggestion stands", async () => {
  const { infill, small, outcomes } = await open();
  await infill(0, fromLlamaVim("x = ", "\nend();\n"));
  const input_extra = [{ filename: "b.js", text: "const b = 1;" }];
  const warmUp = { input_prefix: "", input_suffix: "", prompt: "", n_predict: 0, response_fields: [""] };
  expect(await infill(3000, { ...warmUp, input_extra })).toBe("");
  const snippets = [{ path: "b.js", text: "const b = 1;" }];
  const { document } = small.asked[0];
  expect(small.asked[1]).toMatchObject({
    document,
    prefix: "x = ",
    snippets,
    stop: { kind: "count", maxTokens: 0 },
  });
  expect(await infill(300, fromLlamaVim("x = get", "\nend();\n"))).toBe("Name(id);");
  expect([small.asked.length, await outcomes()]).toEqual([2, {}]);
});

test("minuet's three identical requests share one generation", async () => {
  const { server, small, router } = await open();
  const { generate } = small;
  const complete = vi.fn(router.complete);
  const { url } = await startScriptedServer({ complete });
  small.generate = async (...args) => {
    await vi.waitUntil(() => complete.mock.calls.length === 3, 10_000);
    return generate(...args);
  };
  const texts = await Promise.all([1, 2, 3].map(() => clients["openai, streamed"](url, "x = ", "\n")));
  expect(texts).toEqual(Array(3).fill("getName(id);"));
  expect([small.asked.length, server.logged]).toEqual([1, []]);
});

test("a request that joined another's generation reports its tokens and its finish", async () => {
  const counts = { promptTokens: 7, cachedTokens: 0, outputTokens: 2, prefillMs: 1, decodeMs: 1 };
  const call = { tier: "small", ...counts, draftTokens: 0, acceptedDraftTokens: 0, decodePasses: 2 } as const;
  const answer = { id: "a", text: "12", source: "small", reason: "confident", confidence: 1 } as const;
  const { url } = await startScriptedServer({
    complete: async () => ({ ...answer, calls: [], sharedCalls: [call] }),
  });
  const response = await fetch(`${url}/v1/completions`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ prompt: "x = ", max_tokens: 2 }),
  });
  expect(await response.json()).toMatchObject({
    choices: [{ text: "12", finish_reason: "length" }],
    usage: { prompt_tokens: 7, completion_tokens: 2 },
  });
});

test("a secret file named only in a rendered prompt reaches no model", async () => {
  const { server, small } = await open();
  expect(await clients["Continue, rendered"](server.url, "\n// app/.env\nTOKEN=", "\n")).toBe("");
  expect(small.asked).toEqual([]);
});

test("what a stop leaves is the suggestion that is followed and accepted", async () => {
  const { type, outcomes } = openReplay({ says: "first(); second();", defaults: { stops: [" second"] } });
  expect((await type(0, "x = ")).text).toBe("first();");
  expect(await type(300, "x = fi")).toMatchObject({ text: "rst();", source: "remainder" });
  await type(300, "x = first();\n");
  expect(await outcomes()).toEqual({ "inferred.accepted": 1 });
});

test("a request with other bounds is not served the last suggestion", async () => {
  const { type } = openReplay();
  await type(0, "x = ");
  expect((await type(10, "x = ", { stops: ["("] })).text).toBe("getName");
  expect((await type(10, "x = ")).text).toBe("getName(id);");
});

test.each([
  ["a string is not left open", 'load("../src/a.js");', "x = ", "load("],
  ["a string that was open goes up to the stop", 'lib/src/a.js"', 'x = "█"', "lib"],
  ["other text is whole", 'load("./a.js");', "x = ", 'load("./a.js");'],
])("with Continue's stops, %s", async (_, says, editor, shown) => {
  expect((await openReplay({ says }).type(0, editor, { stops: continueStops })).text).toBe(shown);
});

test.each([
  [4, "getName("],
  [256, ""],
])("a line cut short with maxTokens %i shows %j", async (maxTokens, shown) => {
  const { type, small } = openReplay({ routing: { dial: 0 } });
  const { generate } = small;
  small.generate = async (request) => ({
    ...(await generate(request)),
    text: 'getName("ab',
    finish: "length",
  });
  expect((await type(0, "x = ", { maxTokens, overrides: { tier: "small" } })).text).toBe(shown);
  expect(small.asked[0].stop.maxTokens).toBe(Math.min(maxTokens, 48));
});
