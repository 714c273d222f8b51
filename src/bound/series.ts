// Truncated Taylor series in one variable, with interval coefficients. Entry k contains f⁽ᵏ⁾(x)/k! for every x in an
// interval. Where a derivative may not exist, its entry is the whole line. A result is as long as its arguments.

import * as interval from "./interval.ts";
import { EVERYTHING, type Interval, nearly, ONE, ZERO } from "./interval.ts";

export type Series = readonly Interval[];

export function constant(value: Interval, like: Series): Series {
  return like.map((_, k) => (k === 0 ? value : ZERO));
}

export function variable(x: Interval, order: number): Series {
  const series = [x];
  for (let k = 1; k <= order; k++) series.push(k === 1 ? ONE : ZERO);
  return series;
}

export function plus(u: Series, v: Series): Series {
  return u.map((entry, k) => interval.add(entry, v[k]));
}

export function negated(u: Series): Series {
  return u.map(interval.negate);
}

export function scaled(u: Series, factor: Interval): Series {
  return u.map((entry) => interval.multiply(entry, factor));
}

export function shifted(u: Series, offset: number): Series {
  return u.with(0, interval.add(u[0], interval.exactly(offset)));
}

/** Σ u[j]·v[k − j] for j from `first` to k. */
export function convolution(u: Series, v: Series, k: number, first = 0): Interval {
  if (u === v && k === 0) return interval.square(u[0]);
  let total = ZERO;
  for (let j = first; j <= k; j++) total = interval.add(total, interval.multiply(u[j], v[k - j]));
  return total;
}

export function times(u: Series, v: Series): Series {
  return u.map((_, k) => convolution(u, v, k));
}

/** Entry k of numerator/v, from the quotient's earlier entries. */
export function quotientEntry(numerator: Interval, v: Series, earlier: Series, k: number): Interval {
  return interval.multiply(
    interval.add(numerator, interval.negate(convolution(v, earlier, k, 1))),
    interval.reciprocal(v[0]),
  );
}

export function over(u: Series, v: Series): Series {
  const quotient: Interval[] = [];
  for (const [k, entry] of u.entries()) quotient.push(quotientEntry(entry, v, quotient, k));
  return quotient;
}

/** The series w = f(u), from its value and w′ = f′(u)·u′. `slopeEntry` may use w's entries up to k. */
export function compose(
  u: Series,
  value: Interval,
  slopeEntry: (k: number, w: Series, slope: Series) => Interval,
): Series {
  const rate = u.map((entry, k) => (k > 1 ? interval.multiply(entry, interval.exactly(k)) : entry));
  const w = [value];
  const slope: Interval[] = [];
  for (let k = 1; k < u.length; k++) {
    slope.push(slopeEntry(k - 1, w, slope));
    w.push(interval.multiply(convolution(rate, slope, k, 1), nearly(1 / k)));
  }
  return w;
}

/** `above` where u is positive, and `below` where it is negative. The two meet at 0, in a kink. */
export function joined(u: Series, above: Series, below: Series): Series {
  const [low, high] = u[0];
  if (low >= 0 && high > 0) return above;
  if (low < 0 && high <= 0) return below;
  return above.map((entry, k) => (k < 2 ? interval.hull(entry, below[k]) : EVERYTHING));
}
