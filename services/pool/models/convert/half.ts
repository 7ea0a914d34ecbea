const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** The bits of the nearest IEEE half-precision number; ties go to the even one. */
export function toHalf(value: number): number {
  float[0] = value;
  const bits = floatBits[0] as number;
  const sign = (bits >>> 16) & 0x8000;
  const exponent = ((bits >>> 23) & 0xff) - 112;
  if (exponent >= 31) return sign | (Number.isNaN(value) ? 0x7e00 : 0x7c00);
  if (exponent < -10) return sign;

  // A subnormal result keeps fewer bits, the implied leading one among them.
  const dropped = exponent > 0 ? 13 : 14 - exponent;
  const wide = (bits & 0x7fffff) | (Math.max(exponent, 1) << 23);
  const belowHalf = (1 << (dropped - 1)) - 1;
  return sign | ((wide + belowHalf + ((wide >>> dropped) & 1)) >>> dropped);
}

export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >>> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return exponent === 0 ? sign * fraction * 2 ** -24 : sign * (1024 + fraction) * 2 ** (exponent - 25);
}
