// The two floating-point formats that code is written in.

import type { Range } from "./statistics.ts";

export type Precision = "float32" | "float64";

export const ROUND: Record<Precision, (value: number) => number> = { float32: Math.fround, float64: (value) => value };

const FORMATS = {
  float32: { roundoff: 5.960464477539063e-8, smallestNormal: 1.1754943508222875e-38, largest: 3.4e38 },
  float64: { roundoff: Number.EPSILON / 2, smallestNormal: 2.2250738585072014e-308, largest: 1.79e308 },
};

/** Under this, float32 loses digits, and a GPU may take a number for 0. */
export const SMALLEST_FLOAT32 = FORMATS.float32.smallestNormal;

const bits = new DataView(new ArrayBuffer(8));

/** The power of two at or below a positive number. */
export function binade(size: number): number {
  bits.setFloat64(0, size);
  bits.setUint32(0, bits.getUint32(0) & 0x7ff00000);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** The most by which rounding moves a number of up to this size, even if tiny ones are flushed to 0. Infinite if it may overflow. */
export function halfUlp(size: number, precision: Precision): number {
  const { roundoff, smallestNormal, largest } = FORMATS[precision];
  return size === 0 ? 0 : size <= largest ? Math.max(roundoff * binade(size), smallestNormal) : Infinity;
}

/** The most by which rounding moves a normal number, as a share of it. */
export function roundoff(precision: Precision): number {
  return FORMATS[precision].roundoff;
}

/** The ends of a range, as the nearest numbers within it that the precision holds. */
export function roundedInward([low, high]: Range, precision: Precision): Range {
  const round = ROUND[precision];
  const atLeast = (end: number): number =>
    round(end) >= end ? round(end) : round(round(end) + 2 * halfUlp(Math.abs(end), precision));
  return low < high ? [atLeast(low), 0 - atLeast(-high)] : [round(low), round(high)];
}
