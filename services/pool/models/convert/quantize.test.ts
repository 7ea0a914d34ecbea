import fc from "fast-check";
import { expect, test } from "vitest";
import { fromHalf, toHalf } from "./half.ts";
import { encodeWeights } from "./quantize.ts";

const encodeBlock = (values: number[]) => {
  const weights = Float32Array.from({ length: 32 }, (_, index) => values[index] ?? 0);
  const block = Buffer.from(encodeWeights(weights, "Q8_0", new ArrayBuffer(128)));
  return { scale: fromHalf(block.readUInt16LE()), steps: [...new Int8Array(block.subarray(2))] };
};

test.each([
  [1, 0x3c00],
  [-2, 0xc000],
  [65504, 0x7bff],
  [65520, 0x7c00],
  [2 ** -24, 0x0001],
  [2 ** -25, 0x0000],
  [1.5 * 2 ** -25, 0x0001],
  [1 + 2 ** -11, 0x3c00],
  [1 + 3 * 2 ** -11, 0x3c02],
])("%f is the half %i", (value, bits) => {
  expect(toHalf(value)).toBe(bits);
});

test("every half survives a round trip", () => {
  const all = Array.from({ length: 1 << 16 }, (_, bits) => bits).filter(
    (bits) => !Number.isNaN(fromHalf(bits)),
  );
  expect(all.filter((bits) => toHalf(fromHalf(bits)) !== bits)).toEqual([]);
});

test("Q8_0 rounds halves away from zero", () => {
  const { scale, steps } = encodeBlock([127, 0.5, -0.5, 2.5, -2.49, -127]);
  expect([scale, steps.slice(0, 7)]).toEqual([1, [127, 1, -1, 3, -2, -127, 0]]);
});

test("Q8_0 is never off by much more than half a step", () => {
  const weights = fc.array(fc.float({ min: -8, max: 8, noNaN: true }), { minLength: 32, maxLength: 32 });
  fc.assert(
    fc.property(weights, (values) => {
      const { scale, steps } = encodeBlock(values);
      return values.every(
        (value, index) => Math.abs(value - scale * (steps[index] as number)) <= 0.57 * scale + 1e-5,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
