// The two matrix products that everything else is built on. Each has one register tile of at most
// eight accumulators; inlining it with constant sizes gives the smaller tiles for the edges.

import { addProduct, both, mul, sumLanes } from "../math/lanes";
import { Rows, STRIDE, STRIP, Vector } from "../math/storage";

const ROW_BYTES: i32 = 8 * STRIDE;


@inline function accumulate(out: Vector, index: i32, lanes: v128): void {
  out[index] += sumLanes(lanes);
}

/** Up to four rows of `tall` against up to two of `short`, with samples in the lanes. */
@inline function dotTile(
  tallRows: i32,
  shortRows: i32,
  out: Vector,
  tallStep: i32,
  shortStep: i32,
  tall: Rows,
  short: Rows,
  width: i32,
): void {
  let s00 = both(0),
    s10 = s00,
    s20 = s00,
    s30 = s00,
    s01 = s00,
    s11 = s00,
    s21 = s00,
    s31 = s00;
  let a = changetype<usize>(tall);
  let b = changetype<usize>(short);
  const end = a + (usize(width) << 3);
  do {
    const b0 = v128.load(b);
    const b1 = shortRows > 1 ? v128.load(b, ROW_BYTES) : b0;
    const a0 = v128.load(a);
    s00 = addProduct(s00, a0, b0);
    if (shortRows > 1) s01 = addProduct(s01, a0, b1);
    if (tallRows > 1) {
      const a1 = v128.load(a, ROW_BYTES);
      s10 = addProduct(s10, a1, b0);
      if (shortRows > 1) s11 = addProduct(s11, a1, b1);
    }
    if (tallRows > 2) {
      const a2 = v128.load(a, 2 * ROW_BYTES);
      s20 = addProduct(s20, a2, b0);
      if (shortRows > 1) s21 = addProduct(s21, a2, b1);
    }
    if (tallRows > 3) {
      const a3 = v128.load(a, 3 * ROW_BYTES);
      s30 = addProduct(s30, a3, b0);
      if (shortRows > 1) s31 = addProduct(s31, a3, b1);
    }
    a += 16;
    b += 16;
  } while (a != end);
  accumulate(out, 0, s00);
  if (tallRows > 1) accumulate(out, tallStep, s10);
  if (tallRows > 2) accumulate(out, 2 * tallStep, s20);
  if (tallRows > 3) accumulate(out, 3 * tallStep, s30);
  if (shortRows > 1) {
    accumulate(out, shortStep, s01);
    if (tallRows > 1) accumulate(out, shortStep + tallStep, s11);
    if (tallRows > 2) accumulate(out, shortStep + 2 * tallStep, s21);
    if (tallRows > 3) accumulate(out, shortStep + 3 * tallStep, s31);
  }
}


@inline function dotBand(
  tallRows: i32,
  out: Vector,
  tallStep: i32,
  shortStep: i32,
  tall: Rows,
  others: Rows,
  count: i32,
  width: i32,
): void {
  let j = 0;
  for (; j + 2 <= count; j += 2) {
    dotTile(tallRows, 2, out.from(j * shortStep), tallStep, shortStep, tall, others.from(j), width);
  }
  if (j < count) dotTile(tallRows, 1, out.from(j * shortStep), tallStep, shortStep, tall, others.from(j), width);
}

/** out[i·aStep + j·bStep] += aᵢ·bⱼ over the first `width` samples, an even number. */
export function addDots(
  out: Vector,
  aStep: i32,
  bStep: i32,
  a: Rows,
  aCount: i32,
  b: Rows,
  bCount: i32,
  width: i32,
): void {
  let i = 0;
  for (; i + 4 <= aCount; i += 4) dotBand(4, out.from(i * aStep), aStep, bStep, a.from(i), b, bCount, width);
  const left = aCount - i;
  if (left == 0) return;
  const rest = out.from(i * aStep);
  if (bCount > 3) addDots(rest, bStep, aStep, b, bCount, a.from(i), left, width);
  else if (left == 3) dotBand(3, rest, aStep, bStep, a.from(i), b, bCount, width);
  else if (left == 2) dotBand(2, rest, aStep, bStep, a.from(i), b, bCount, width);
  else dotBand(1, rest, aStep, bStep, a.from(i), b, bCount, width);
}

/** Adds the Gram matrix of `rows` to the upper triangle of `out`, and spoils some entries under it. */
export function addGram(out: Vector, stride: i32, rows: Rows, count: i32, width: i32): void {
  for (let i = 0; i < count; i += 4) {
    addDots(out.from(i * stride + i), stride, 1, rows.from(i), min(4, count - i), rows.from(i), count - i, width);
  }
}

/** Stores one strip, times the same strip of `factors` if that is not null. */
@inline function storeStrip(out: usize, factors: usize, at: usize, s0: v128, s1: v128, s2: v128, s3: v128): void {
  if (factors) {
    s0 = mul(s0, v128.load(factors + at));
    s1 = mul(s1, v128.load(factors + at, 16));
    s2 = mul(s2, v128.load(factors + at, 32));
    s3 = mul(s3, v128.load(factors + at, 48));
  }
  v128.store(out + at, s0);
  v128.store(out + at, s1, 16);
  v128.store(out + at, s2, 32);
  v128.store(out + at, s3, 48);
}

/** One or two rows of a combination, from row `top` on, a strip at a time. */
@inline function combineBand(
  rows: i32,
  top: i32,
  out: Vector,
  weights: Vector,
  rowStep: i32,
  termStep: i32,
  source: Vector,
  terms: i32,
  stride: i32,
  width: i32,
  offsets: Vector | null,
  factors: Vector | null,
): void {
  const strideBytes = usize(stride) << 3;
  const offset0 = offsets ? offsets.splat(top) : both(0);
  const offset1 = offsets ? offsets.splat(top + rows - 1) : both(0);
  const firstWeight = weights.from(top * rowStep);
  const span = usize(terms) * strideBytes;
  let at = usize(top) * strideBytes;
  let strip = changetype<usize>(source);
  const last = strip + (usize(width) << 3);
  do {
    let s00 = offset0,
      s01 = s00,
      s02 = s00,
      s03 = s00;
    let s10 = offset1,
      s11 = s10,
      s12 = s10,
      s13 = s10;
    let weight = firstWeight;
    let from = strip;
    const end = from + span;
    do {
      const w0 = weight.splat(0);
      const w1 = rows > 1 ? weight.splat(rowStep) : w0;
      const x0 = v128.load(from);
      s00 = addProduct(s00, w0, x0);
      if (rows > 1) s10 = addProduct(s10, w1, x0);
      const x1 = v128.load(from, 16);
      s01 = addProduct(s01, w0, x1);
      if (rows > 1) s11 = addProduct(s11, w1, x1);
      const x2 = v128.load(from, 32);
      s02 = addProduct(s02, w0, x2);
      if (rows > 1) s12 = addProduct(s12, w1, x2);
      const x3 = v128.load(from, 48);
      s03 = addProduct(s03, w0, x3);
      if (rows > 1) s13 = addProduct(s13, w1, x3);
      weight = weight.from(termStep);
      from += strideBytes;
    } while (from != end);
    storeStrip(changetype<usize>(out), changetype<usize>(factors), at, s00, s01, s02, s03);
    if (rows > 1) storeStrip(changetype<usize>(out), changetype<usize>(factors), at + strideBytes, s10, s11, s12, s13);
    at += 8 * STRIP;
    strip += 8 * STRIP;
  } while (strip != last);
}

/**
 * outᵢ = factorsᵢ ⊙ (offsets[i] + Σₖ weights[i·rowStep + k·termStep]·sourceₖ), for i < count and k < terms.
 * The rows of `out`, `source` and `factors` are `stride` apart and `width` long, in whole strips.
 * There is at least one term; `offsets` and `factors` may be null.
 */
export function combine(
  out: Vector,
  count: i32,
  weights: Vector,
  rowStep: i32,
  termStep: i32,
  source: Vector,
  terms: i32,
  stride: i32,
  width: i32,
  offsets: Vector | null,
  factors: Vector | null,
): void {
  let i = 0;
  for (; i + 2 <= count; i += 2) {
    combineBand(2, i, out, weights, rowStep, termStep, source, terms, stride, width, offsets, factors);
  }
  if (i < count) combineBand(1, i, out, weights, rowStep, termStep, source, terms, stride, width, offsets, factors);
}
