import { expect, test } from "vitest";
import { type ErrorCode, TandemError } from "#proto/errors";
import { choosePreset, presets } from "./presets.ts";
import { chooseLargeSpec, obtainSmallModel, type Selection } from "./selection.ts";
import type { ModelStore } from "./store.ts";

const { laptop, tiny } = presets;

function setUp(faults: Record<string, ErrorCode>, extra: Partial<Selection> = {}, onDisk: string[] = []) {
  const said: string[] = [];
  const model = (name: string) => ({ name, path: "", bytes: 0 });
  const store: ModelStore = {
    ensure: async (spec) =>
      faults[spec] ? Promise.reject(new TandemError(faults[spec], "No.")) : model(spec),
    find: async (spec) => (onDisk.includes(spec) ? model(spec) : undefined),
    list: async () => [],
    remove: async () => {},
  };
  const machine = { cores: 8, freeMemoryMb: 8192 };
  const selected = obtainSmallModel({ store, machine, say: (line) => said.push(line), ...extra });
  return { chosen: selected.then(({ model }) => model.name), selected, said };
}

test.each([
  [{ cores: 2, freeMemoryMb: 64_000 }, "tiny"],
  [{ cores: 16, freeMemoryMb: 2000 }, "tiny"],
  [{ cores: 4, freeMemoryMb: 4000 }, "laptop"],
  [{ cores: 2, freeMemoryMb: 8000, gpuMemoryMb: 2048 }, "tiny"],
  [{ cores: 2, freeMemoryMb: 8000, gpuMemoryMb: 8192 }, "laptop"],
  [{ cores: 2, freeMemoryMb: 8000, gpuMemoryMb: 24_000 }, "gpu"],
])("%j gets %s", (machine, name) => {
  expect(choosePreset(machine).name).toBe(name);
});

test("says what it chose, and why", async () => {
  const { chosen, said } = setUp({});
  expect(await chosen).toBe(laptop.small);
  expect(said).toEqual([
    expect.stringMatching(/laptop preset, because this machine has 8 cores and 8\.6 GB of free/),
  ]);
});

test.each<ErrorCode>(["hub-refused", "hub-unreachable"])(
  "its own choice falls back to tiny on %s",
  async (code) => {
    const { chosen, said } = setUp({ [laptop.small]: code });
    expect(await chosen).toBe(tiny.small);
    expect(said[1]).toBe("The laptop preset is unavailable, so falling back to the tiny preset. No.");
  },
);

test.each<[string, ErrorCode, Partial<Selection>]>([
  ["a named preset", "hub-refused", { preset: "laptop" }],
  ["a named model", "hub-refused", { small: laptop.small }],
  ["a model named beside a preset", "hub-refused", { preset: "tiny", small: laptop.small }],
  ["a full disk", "disk-full", {}],
  ["a wrong checksum", "checksum-mismatch", {}],
  ["a misspelt preset", "invalid-setting", { preset: "tinny" }],
])("%s never falls back", async (_, code, extra) => {
  await expect(setUp({ [laptop.small]: code }, extra, [tiny.small]).chosen).rejects.toMatchObject({ code });
});

test("offline and short of memory, the preset on disk still starts", async () => {
  const machine = { cores: 8, freeMemoryMb: 1000 };
  expect(await setUp({ [tiny.small]: "hub-unreachable" }, { machine }, [laptop.small]).chosen).toBe(
    laptop.small,
  );
  await expect(setUp({ [tiny.small]: "hub-unreachable" }, { machine }).chosen).rejects.toThrow("No.");
});

test.each<[string, Partial<Selection>, string | undefined, string | undefined]>([
  ["a fallback brings its own", {}, undefined, tiny.large],
  ["a small model alone brings none", { small: "mine" }, undefined, undefined],
  [
    "a small model beside a preset brings the preset's",
    { small: "mine", preset: "laptop" },
    undefined,
    laptop.large,
  ],
  ["one that is named wins", { preset: "tiny" }, "big", "big"],
  ["none wins", { preset: "tiny" }, "none", undefined],
])("the large model: %s", async (_, extra, large, spec) => {
  const { preset } = await setUp({ [laptop.small]: "hub-refused" }, extra).selected;
  expect(chooseLargeSpec(large, preset)).toBe(spec);
});
