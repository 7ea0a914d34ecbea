import { expect, test } from "vitest";
import { examineVllm } from "#services/cli/doctor/vllm/conformance";
import { openRig, saveTokenizer } from "./rig.ts";

const rig = await openRig();

/** Each check as "state: detail", up to the one named `last`. */
async function examine(flags, { last, ...options } = {}) {
  const found = {};
  const findings = examineVllm(
    rig.optionsFor(await rig.serve(flags), options),
    {},
    new AbortController().signal,
  );
  for await (const { name, state, detail } of findings) {
    found[name] = `${state}: ${detail}`;
    if (name === last) break;
  }
  return found;
}

const matching = (patterns) =>
  Object.fromEntries(
    Object.entries(patterns).map(([name, pattern]) => [name, expect.stringMatching(pattern)]),
  );

test("a server with the documented flags passes every check", async () => {
  const names =
    "server version context tokenizer logprobs healing cache priority handoff streaming abort".split(" ");
  expect(await examine({})).toEqual(matching(Object.fromEntries(names.map((name) => [name, /^ok/]))));
});

test.each([
  [{ apiKey: "k" }, { server: /^failed.*HTTP 401.*TANDEM_VLLM_KEY/ }],
  [
    { root: "/srv/coder" },
    { tokenizer: /^failed.*no name on the hub.*--vllm-tokenizer/ },
    { tokenizer: undefined },
  ],
  [{}, { server: /^failed.*serves coder, not big.*--vllm-model/ }, { model: "big" }],
  [
    { version: "0.11.0", maxModelLen: 512 },
    { version: /^warning.*vllm==0.35.0/, context: /^failed.*--max-model-len/ },
  ],
  [{ maxLogprobs: 1 }, { logprobs: /^failed.*--max-logprobs 2/ }],
  [{ logprobsMode: "raw_logits" }, { logprobs: /^failed.*--logprobs-mode raw_logprobs/ }],
  [
    { droppedField: "structured_outputs", promptTokensDetails: false, devMode: false, scaleOut: false },
    {
      healing: /^failed.*ignores.*--structured-outputs-config/,
      cache: /^warning.*--enable-prompt-tokens-details/,
      priority: /^skipped.*--scheduling-policy priority/,
      handoff: /^warning.*--enable-scale-out/,
    },
  ],
  [
    { prefixCaching: false },
    { cache: /^warning.*--enable-prefix-caching/, handoff: /^warning.*--enable-prefix-caching/ },
  ],
  [
    {
      droppedField: "cache_salt",
      policy: "fcfs",
      scoresDraftsWrongly: true,
      streamInterval: 16,
      abortsAfter: 40,
    },
    {
      cache: /^failed.*ignores cache_salt/,
      priority: /^warning.*--scheduling-policy priority/,
      handoff: /^warning.*other tokens/,
      streaming: /^warning.*--stream-interval 1/,
      abort: /^warning.*proxy_buffering/,
    },
  ],
])("a server with %j is found out", async (flags, expected, options = {}) => {
  const last = Object.keys(expected).at(-1);
  expect(await examine(flags, { last, ...options })).toMatchObject(matching(expected));
});

test.each([
  ["splits text differently", (file) => file.model.merges.reverse()],
  [
    "reads a token between \\d+ and 49151",
    ({ model: { vocab } }) => {
      const [a, b] = Object.keys(vocab).filter((name) => vocab[name] >= 49_150);
      [vocab[a], vocab[b]] = [vocab[b], vocab[a]];
    },
  ],
  ["has other markers", (file) => Object.assign(file.added_tokens[11], { content: "<fim_prefix>" })],
])("a tokenizer is refused when the server %s", async (how, spoil) => {
  const file = structuredClone(rig.tokenizerFile);
  spoil(file);
  const found = await examine({}, { tokenizer: saveTokenizer(file) });
  expect(found.tokenizer).toMatch(new RegExp(`^failed.*${how}.*--vllm-tokenizer`));
  expect(found.logprobs).toBeUndefined();
});
