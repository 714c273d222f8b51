// Interval arithmetic with outward rounding: each result contains the exact one for any reals in the arguments.

import type { Range } from "../model/statistics.ts";

export type Interval = Range;

export const ZERO: Interval = [0, 0];
export const ONE: Interval = [1, 1];
export const EVERYTHING: Interval = [-Infinity, Infinity];

/** Twice the largest error, in units in the last place, that the core states for an elementary function. */
export const FUNCTION_ULPS = 16;

function down(value: number, ulps: number): number {
  return value === Infinity ? Number.MAX_VALUE / 2 : value - (Math.abs(value) * ulps * Number.EPSILON + 1e-300);
}

function outward(low: number, high: number, ulps = 1): Interval {
  return [down(low, ulps), -down(-high, ulps)];
}

export function exactly(value: number): Interval {
  return [value, value];
}

/** A constant that was itself rounded. */
export function nearly(value: number): Interval {
  return outward(value, value);
}

export function isZero(a: Interval): boolean {
  return a[0] === 0 && a[1] === 0;
}

/** The largest and the smallest absolute value. */
export function magnitude(a: Interval): number {
  return Math.max(-a[0], a[1]);
}

export function mignitude(a: Interval): number {
  return Math.max(0, a[0], -a[1]);
}

export function hull(a: Interval, b: Interval): Interval {
  return [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

export function negate(a: Interval): Interval {
  return [-a[1], -a[0]];
}

export function add(a: Interval, b: Interval): Interval {
  if (isZero(a) || isZero(b)) return isZero(a) ? b : a;
  const low = a[0] + b[0],
    high = a[1] + b[1];
  // A sum that comes to 0 is exact.
  return [low === 0 ? 0 : down(low, 1), high === 0 ? 0 : -down(-high, 1)];
}

export function multiply(a: Interval, b: Interval): Interval {
  if (isZero(a) || isZero(b)) return ZERO;
  // An infinite end stands for large reals, so 0 × ∞ is 0.
  const p = a[0] * b[0] || 0,
    q = a[0] * b[1] || 0,
    r = a[1] * b[0] || 0,
    s = a[1] * b[1] || 0;
  return outward(Math.min(p, q, r, s), Math.max(p, q, r, s));
}

export function reciprocal(a: Interval): Interval {
  return mignitude(a) > 0 ? outward(1 / a[1], 1 / a[0]) : EVERYTHING;
}

export function square(a: Interval): Interval {
  const least = mignitude(a),
    most = magnitude(a);
  // A short number's square is exact, which keeps the rounding of 1 − x² at x = 1 from growing under a root.
  const isShort = (value: number): boolean => Math.fround(value) === value && value < Infinity;
  return [
    isShort(least) ? least * least : Math.max(0, down(least * least, 1)),
    isShort(most) ? most * most : -down(-most * most, 1),
  ];
}

/** A rising or falling function, on the part of `a` where it is defined. */
export function monotone(f: (x: number) => number, a: Interval, domain = EVERYTHING): Interval {
  if (a[1] < domain[0] || a[0] > domain[1]) return EVERYTHING;
  const ends = [f(Math.max(a[0], domain[0])), f(Math.min(a[1], domain[1]))];
  return outward(Math.min(...ends), Math.max(...ends), FUNCTION_ULPS);
}

/** Whether `a` may hold (phase + k·period)·π for a whole number k. */
export function mayHold(a: Interval, phase: number, period: number): boolean {
  const [low, high] = outward(a[0] / Math.PI, a[1] / Math.PI, 4);
  const [first, last] = outward((low - phase) / period, (high - phase) / period);
  return Math.floor(last) >= first;
}

/** Sine or cosine, given the phase of its maxima. */
export function wave(f: (x: number) => number, a: Interval, peak: number): Interval {
  if (!(a[1] - a[0] < 7)) return [-1, 1];
  const [low, high] = monotone(f, a);
  // The core's sine activation is right to 1e-15 absolutely, not relatively.
  return [mayHold(a, peak + 1, 2) ? -1 : low - 1e-15, mayHold(a, peak, 2) ? 1 : high + 1e-15];
}
