// Loops over vectors of any length. Outputs come first and may be the same storage as an input.

import { add, addProduct, both, first, mul, second, sumLanes } from "./lanes";
import { Vector } from "./storage";

export function copy(out: Vector, x: Vector, length: i32): void {
  memory.copy(changetype<usize>(out), changetype<usize>(x), usize(length) << 3);
}

export function fill(out: Vector, value: f64, length: i32): void {
  let i = 0;
  for (; i + 2 <= length; i += 2) out.setPair(i, both(value));
  if (i < length) out[i] = value;
}

export function dot(x: Vector, y: Vector, length: i32): f64 {
  let sum0 = both(0);
  let sum1 = both(0);
  let sum2 = both(0);
  let sum3 = both(0);
  let i = 0;
  for (; i + 8 <= length; i += 8) {
    const a = changetype<usize>(x.from(i));
    const b = changetype<usize>(y.from(i));
    sum0 = addProduct(sum0, v128.load(a), v128.load(b));
    sum1 = addProduct(sum1, v128.load(a, 16), v128.load(b, 16));
    sum2 = addProduct(sum2, v128.load(a, 32), v128.load(b, 32));
    sum3 = addProduct(sum3, v128.load(a, 48), v128.load(b, 48));
  }
  for (; i + 2 <= length; i += 2) sum0 = addProduct(sum0, x.pair(i), y.pair(i));
  const sum = sumLanes(add(add(sum0, sum1), add(sum2, sum3)));
  return i < length ? sum + x[i] * y[i] : sum;
}

/** out = factor·x */
export function scale(out: Vector, factor: f64, x: Vector, length: i32): void {
  const factors = both(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) out.setPair(i, mul(factors, x.pair(i)));
  if (i < length) out[i] = factor * x[i];
}

/** out = y + factor·x */
export function axpy(out: Vector, y: Vector, factor: f64, x: Vector, length: i32): void {
  const factors = both(factor);
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    const a = changetype<usize>(x.from(i));
    const b = changetype<usize>(y.from(i));
    const to = changetype<usize>(out.from(i));
    v128.store(to, addProduct(v128.load(b), factors, v128.load(a)));
    v128.store(to, addProduct(v128.load(b, 16), factors, v128.load(a, 16)), 16);
  }
  for (; i + 2 <= length; i += 2) out.setPair(i, addProduct(y.pair(i), factors, x.pair(i)));
  if (i < length) out[i] = y[i] + factor * x[i];
}

/** out = x ⊙ y, for a length in whole strips. */
export function multiply(out: Vector, x: Vector, y: Vector, length: i32): void {
  for (let i = 0; i < length; i += 8) {
    const a = changetype<usize>(x.from(i));
    const b = changetype<usize>(y.from(i));
    const to = changetype<usize>(out.from(i));
    v128.store(to, mul(v128.load(a), v128.load(b)));
    v128.store(to, mul(v128.load(a, 16), v128.load(b, 16)), 16);
    v128.store(to, mul(v128.load(a, 32), v128.load(b, 32)), 32);
    v128.store(to, mul(v128.load(a, 48), v128.load(b, 48)), 48);
  }
}

/** out += x ⊙ y, for an even length. */
export function addProducts(out: Vector, x: Vector, y: Vector, length: i32): void {
  for (let i = 0; i < length; i += 2) out.setPair(i, addProduct(out.pair(i), x.pair(i), y.pair(i)));
}

/** max |x|, for x without NaN. */
export function largestMagnitude(x: Vector, length: i32): f64 {
  const magnitude = i64x2.splat(i64.MAX_VALUE);
  let largest = both(0);
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    largest = f64x2.pmax(largest, f64x2.pmax(v128.and(x.pair(i), magnitude), v128.and(x.pair(i + 2), magnitude)));
  }
  for (; i + 2 <= length; i += 2) largest = f64x2.pmax(largest, f64x2.abs(x.pair(i)));
  if (i < length) largest = f64x2.pmax(largest, f64x2.abs(x.splat(i)));
  return max(first(largest), second(largest));
}

/** Reads whole pairs. */
export function areFinite(x: Vector, length: i32): bool {
  // x − x is 0 for a finite x, and NaN for any other.
  let faults = both(0);
  for (let i = 0; i < length; i += 2) faults = v128.or(faults, f64x2.sub(x.pair(i), x.pair(i)));
  return !v128.any_true(faults);
}

export function areSame(x: Vector, y: Vector, length: i32): bool {
  for (let i = 0; i < length; i++) if (x[i] != y[i]) return false;
  return true;
}
