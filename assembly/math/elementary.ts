// Two-lane elementary functions. Each keeps NaN, and none overflows on the way to an ordinary result.

import { add, addProduct, both, choose, clamp, div, first, mul, second, sub } from "./lanes";
import { Vector } from "./storage";

/** Adding this rounds to an integer and leaves that integer in the low bits. */
const ROUNDER: f64 = 6755399441055744;

/** Σ coefficients[k]·xᵏ */
@inline function polynomial(x: v128, coefficients: Vector, count: i32): v128 {
  let sum = coefficients.splat(count - 1);
  for (let k = count - 2; k >= 0; k--) sum = addProduct(coefficients.splat(k), sum, x);
  return sum;
}

/** The table's entries at the integers in the low bits of each lane. */
@inline function lookUp(table: Vector, rounded: v128): v128 {
  const low = v128.load64_zero(changetype<usize>(table.from(i32x4.extract_lane(rounded, 0))));
  return v128.load64_lane(changetype<usize>(table.from(i32x4.extract_lane(rounded, 2))), low, 1);
}

// ---- tanh

const TANH_LIMIT: f64 = 19.5;
const TANH_STEPS: i32 = 1248; // of 1/64, up to the limit
const TANH_TABLE = changetype<Vector>(memory.data(8 * (2 * TANH_STEPS + 1), 16)).from(TANH_STEPS);
for (let i = 1; i <= TANH_STEPS; i++) {
  TANH_TABLE[i] = NativeMath.tanh(f64(i) / 64);
  TANH_TABLE[-i] = -TANH_TABLE[i];
}

/** The addition formula about a tabulated T, with the Padé form tanh h ≈ odd/even. Within 4 ulp. */
@inline export function tanh(z: v128): v128 {
  const x = clamp(z, -TANH_LIMIT, TANH_LIMIT);
  const rounded = add(x, both(ROUNDER / 64));
  const h = sub(x, sub(rounded, both(ROUNDER / 64)));
  // A NaN made by arithmetic has zero low bits, so it looks up entry 0.
  const t = lookUp(TANH_TABLE, rounded);
  const square = mul(h, h);
  const odd = addProduct(h, mul(h, both(1.0 / 15)), square);
  const even = addProduct(both(1), both(0.4), square);
  return add(t, div(mul(odd, sub(both(1), mul(t, t))), addProduct(even, t, odd)));
}

// ---- The exponential family: eˣ = 2ᵏ(even + odd)/(even − odd), a Padé form in h = x − k ln 2

const EXP_LOWEST: f64 = -709; // rounds to k = −1023, whose bit pattern is 0


@inline function exponential(z: v128, minusOne: bool): v128 {
  const x = f64x2.pmax(z, both(EXP_LOWEST));
  const rounded = addProduct(both(ROUNDER + 1023), x, both(NativeMath.LOG2E));
  const k = sub(rounded, both(ROUNDER + 1023));
  const h = sub(sub(x, mul(k, both(0.6931471803691238))), mul(k, both(1.9082149292705877e-10)));
  const power = i64x2.shl(rounded, 52);
  const square = mul(h, h);
  const even = addProduct(both(665280), square, addProduct(both(75600), square, add(both(840), square)));
  const odd = mul(h, addProduct(both(332640), square, addProduct(both(10080), square, both(42))));
  const below = sub(even, odd);
  if (minusOne) return addProduct(sub(power, both(1)), power, div(add(odd, odd), below));
  return mul(power, div(add(even, odd), below));
}

/** eˣ for x ≤ 0, within 4 ulp, and 0 where that would be subnormal. */
@inline export function expOfNegative(x: v128): v128 {
  return exponential(x, false);
}

/** eˣ − 1 for x ≤ 0, within 4 ulp. */
@inline export function expm1OfNegative(x: v128): v128 {
  return exponential(x, true);
}

// ---- The logistic function, which is ½ + ½ tanh(x/2), with a table of its own to keep the small values' digits

const LOGISTIC_TABLE = changetype<Vector>(memory.data(8 * (2 * TANH_STEPS + 1), 16)).from(TANH_STEPS);
for (let i = 0; i <= TANH_STEPS; i++) {
  LOGISTIC_TABLE[-i] = 1 / (1 + NativeMath.exp(f64(i) / 32));
  LOGISTIC_TABLE[i] = 1 - LOGISTIC_TABLE[-i];
}

/** 1/(1 + e⁻ˣ), within 4 ulp. */
@inline export function logistic(z: v128): v128 {
  const x = clamp(z, -2 * TANH_LIMIT, 2 * TANH_LIMIT);
  const rounded = add(x, both(ROUNDER / 32));
  const h = sub(x, sub(rounded, both(ROUNDER / 32)));
  const s = lookUp(LOGISTIC_TABLE, rounded);
  const square = mul(h, h);
  const odd = addProduct(h, mul(h, both(1.0 / 60)), square);
  const even = addProduct(both(1), both(0.1), square);
  const value = add(s, div(mul(odd, mul(s, sub(both(1), s))), addProduct(even, sub(s, both(0.5)), odd)));
  // Below the table, the function is eˣ to the last bit.
  const below = f64x2.lt(z, x);
  if (v128.any_true(below)) return choose(below, expOfNegative(z), value);
  return value;
}

// ---- Logarithm

const ATANH_TERMS = 11;
const ATANH_SERIES = changetype<Vector>(memory.data(8 * ATANH_TERMS, 16));
for (let k = 0; k < ATANH_TERMS; k++) ATANH_SERIES[k] = 2.0 / (2 * k + 1);

/** ln(1 + u) for 0 ≤ u ≤ 1, as 2 atanh(s) with |s| < 0.172. Within 4 ulp. */
@inline export function log1pOfFraction(u: v128): v128 {
  const halved = v128.and(f64x2.gt(u, both(NativeMath.SQRT2 - 1)), both(1));
  const s = div(sub(u, halved), add(u, add(both(2), halved)));
  return addProduct(mul(halved, both(NativeMath.LN2)), s, polynomial(mul(s, s), ATANH_SERIES, ATANH_TERMS));
}

// ---- Sine and cosine

const SINE_TERMS = 11;
const SINE_SERIES = changetype<Vector>(memory.data(8 * SINE_TERMS, 16));
SINE_SERIES[0] = 1;
for (let k = 1; k < SINE_TERMS; k++) SINE_SERIES[k] = -SINE_SERIES[k - 1] / (2 * k * (2 * k + 1));

/** Past this, multiples of π in three parts (Cody and Waite) are no longer exact. */
const REDUCTION_LIMIT: f64 = 1e5;

/** sin x, or cos x, within 1e-15. */
@inline export function sinusoid(x: v128, cosine: bool): v128 {
  if (v128.any_true(f64x2.gt(f64x2.abs(x), both(REDUCTION_LIMIT)))) return sinusoidOfLarge(x, cosine);
  const shift = both(cosine ? 0.5 : 0);
  const rounded = add(addProduct(shift, x, both(1 / NativeMath.PI)), both(ROUNDER));
  const turns = sub(sub(rounded, both(ROUNDER)), shift);
  let h = sub(x, mul(turns, both(3.1415926534682512)));
  h = sub(h, mul(turns, both(1.2154201012607932e-10)));
  h = sub(h, mul(turns, both(4.044532497591901e-21)));
  return v128.xor(mul(h, polynomial(mul(h, h), SINE_SERIES, SINE_TERMS)), i64x2.shl(rounded, 63));
}

function sinusoidOfLarge(x: v128, cosine: bool): v128 {
  if (cosine) return f64x2(NativeMath.cos(first(x)), NativeMath.cos(second(x)));
  return f64x2(NativeMath.sin(first(x)), NativeMath.sin(second(x)));
}

// ---- The normal distribution, through Mills' ratio M(x) = Φ(−x)/φ(x), which obeys M′ = xM − 1

const MILLS_LIMIT: f64 = 40;
const MILLS_STEPS: i32 = 1280; // of 1/32, up to the limit
const MILLS_TABLE = changetype<Vector>(memory.data(8 * (MILLS_STEPS + 1), 16));

/** M(x + h) from M(x), by the Taylor series that the differential equation gives. */
@inline function millsStep(x: v128, ratio: v128, h: v128, terms: i32): v128 {
  const xh = mul(x, h);
  const square = mul(h, h);
  let previous = ratio;
  let term = sub(mul(xh, ratio), h);
  let change = term;
  for (let k = 2; k <= terms; k++) {
    const next = mul(addProduct(mul(xh, term), square, previous), both(1.0 / k));
    previous = term;
    term = next;
    change = add(change, term);
  }
  return add(ratio, change);
}

/** Call before `millsRatio`. Stepping towards 0 damps errors, so the rough first entry is soon forgotten. */
export function tabulateMillsRatio(): void {
  if (MILLS_TABLE[0] != 0) return;
  MILLS_TABLE[MILLS_STEPS] = 1 / (MILLS_LIMIT + 1 / MILLS_LIMIT);
  for (let i = MILLS_STEPS; i > 0; i--) {
    MILLS_TABLE[i - 1] = first(millsStep(both(f64(i) / 32), MILLS_TABLE.splat(i), both(-1.0 / 32), 14));
  }
}

/** M(|z|), within 8 ulp wherever φ(z) is not 0. */
@inline export function millsRatio(z: v128): v128 {
  const x = f64x2.pmin(f64x2.abs(z), both(MILLS_LIMIT));
  const rounded = add(x, both(ROUNDER / 32));
  const nearest = sub(rounded, both(ROUNDER / 32));
  return millsStep(nearest, lookUp(MILLS_TABLE, rounded), sub(x, nearest), 7);
}

/** φ(z) */
@inline export function normalDensity(z: v128): v128 {
  return mul(expOfNegative(mul(mul(z, z), both(-0.5))), both(0.3989422804014327));
}

/** Lane by lane: z > 0 ? a : b. */
@inline export function ifPositive(z: v128, a: v128, b: v128): v128 {
  return choose(f64x2.gt(z, both(0)), a, b);
}
