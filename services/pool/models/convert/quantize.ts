import type { TensorType } from "../gguf/format.ts";
import { toHalf } from "./half.ts";

const blockWeights = 32;
const blockBytes = 34;

/** Norms and biases are tiny and sensitive, so only matrices lose precision. */
export function storedType(shape: number[]): TensorType {
  const [, rowLength] = shape;
  if (rowLength === undefined) return "F32";
  return rowLength % blockWeights === 0 ? "Q8_0" : "F16";
}

/** Encodes into `scratch`, which needs as many bytes as `weights` has, and returns the part used. */
export function encodeWeights(weights: Float32Array, type: TensorType, scratch: ArrayBuffer): Uint8Array {
  if (type === "F32") return new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength);
  if (type === "Q8_0") return encodeQ8(weights, scratch);
  const halves = new Uint16Array(scratch, 0, weights.length);
  for (let index = 0; index < weights.length; index++) halves[index] = toHalf(weights[index] as number);
  return new Uint8Array(scratch, 0, halves.byteLength);
}

/** Each block is a half-precision scale and 32 signed bytes. The arithmetic is single-precision, as ggml's is. */
function encodeQ8(weights: Float32Array, scratch: ArrayBuffer): Uint8Array {
  const out = new Uint8Array(scratch, 0, (weights.length / blockWeights) * blockBytes);
  for (let start = 0, at = 0; start < weights.length; start += blockWeights) {
    let largest = 0;
    for (let index = start; index < start + blockWeights; index++) {
      const size = Math.abs(weights[index] as number);
      if (size > largest) largest = size;
    }
    const scale = Math.fround(largest / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    const half = toHalf(scale);
    out[at++] = half;
    out[at++] = half >>> 8;
    for (let index = start; index < start + blockWeights; index++) {
      const scaled = Math.fround((weights[index] as number) * inverse);
      // Rounds halves away from zero, with no branch on the sign, which is unpredictable.
      out[at++] = ((2 * scaled) | 0) - (scaled | 0);
    }
  }
  return out;
}
