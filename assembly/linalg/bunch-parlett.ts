// Bunch and Parlett's completely pivoted factorisation of a symmetric, possibly indefinite matrix.
// It runs until what is left is rounding, judged entry by entry, which keeps a graded matrix's small eigenvalues.

import { Integers, Matrix, Vector } from "../math/storage";
import { axpy, copy, fill, largestMagnitude, scale } from "../math/vector";
import { SignedFactor } from "./factor";

/** (1 + √17)/8 bounds the growth of entries best. */
const DIAGONAL_PREFERENCE: f64 = 0.6403882032022076;
/** With the largest entry near 1, smaller pivots would underflow when squared norms are formed. */
const SMALLEST_PIVOT: f64 = 1e-300;

/** Moves row and column `index` of a lower triangle into `out`, leaving zeros. */
function extract(out: Vector, lower: Matrix, index: i32): void {
  copy(out, lower.row(index), index + 1);
  fill(lower.row(index), 0, index + 1);
  for (let i = index + 1; i < lower.rows; i++) {
    out[i] = lower.row(i)[index];
    lower.row(i)[index] = 0;
  }
}

/** Appends the row (c·x + s·y)/√|pivot|. */
function appendRow(factor: SignedFactor, pivot: f64, c: f64, x: Vector, s: f64, y: Vector): void {
  const order = factor.rows.columns;
  const row = factor.append(copysign(1, pivot));
  const reciprocal = 1 / sqrt(abs(pivot));
  scale(row, c * reciprocal, x, order);
  if (s != 0) axpy(row, row, s * reciprocal, y, order);
}

/** Whether every entry is within the rounding of what was subtracted from it, which is at most √(taken[i]·taken[j]). */
function isOnlyRounding(lower: Matrix, taken: Vector): bool {
  for (let i = 0; i < lower.rows; i++) {
    const limit = 2 * f64.EPSILON * sqrt(taken[i]);
    for (let j = i; j >= 0; j--) if (abs(lower.row(i)[j]) > limit * sqrt(taken[j])) return false;
  }
  return true;
}

/** Reads and destroys the lower triangle of `lower`. */
export function bunchParlett(lower: Matrix): SignedFactor {
  const order = lower.rows;
  const factor = new SignedFactor(order, order);
  const eliminated = Integers.zeros(order);
  const pivots = Integers.zeros(order);
  const x = Vector.zeros(order);
  const y = Vector.zeros(order);
  const taken = Vector.zeros(order);
  let mostTaken: f64 = 0;
  let subtracted = 0;
  while (factor.rank < order) {
    // One pass subtracts the newest rows' outer products and looks for the next pivot.
    let largestDiagonal: f64 = 0;
    let largestOff: f64 = 0;
    let diagonalRow = 0;
    let offRow = 0;
    for (let i = 0; i < order; i++) {
      if (eliminated[i]) continue;
      const row = lower.row(i);
      for (let k = subtracted; k < factor.rank; k++) {
        const g = factor.rows.row(k);
        axpy(row, row, -factor.signs[k] * g[i], g, i + 1);
        mostTaken = max(mostTaken, (taken[i] += g[i] * g[i]));
      }
      for (let k = subtracted; k < factor.rank; k++) if (pivots[k] < i) row[pivots[k]] = 0;
      const off = largestMagnitude(row, i);
      if (off > largestOff) {
        largestOff = off;
        offRow = i;
      }
      if (abs(row[i]) > largestDiagonal) {
        largestDiagonal = abs(row[i]);
        diagonalRow = i;
      }
    }
    subtracted = factor.rank;
    const largest = max(largestDiagonal, largestOff);
    if (largest < SMALLEST_PIVOT || (largest <= 2 * f64.EPSILON * mostTaken && isOnlyRounding(lower, taken))) break;

    if (largestDiagonal >= DIAGONAL_PREFERENCE * largestOff) {
      extract(x, lower, diagonalRow);
      eliminated[diagonalRow] = 1;
      pivots[factor.rank] = diagonalRow;
      appendRow(factor, x[diagonalRow], 1, x, 0, y);
      continue;
    }
    // A 2×2 pivot, which one plane rotation splits into two of opposite sign.
    const p = offRow;
    let q = 0;
    while (abs(lower.row(p)[q]) != largestOff) q++;
    extract(x, lower, p);
    extract(y, lower, q);
    const off = (y[p] = x[q]);
    eliminated[p] = eliminated[q] = 1;
    pivots[factor.rank] = p;
    pivots[factor.rank + 1] = q;
    const cotangent = (x[p] - y[q]) / (2 * off);
    const t = 1 / (cotangent + copysign(sqrt(cotangent * cotangent + 1), cotangent));
    const c = 1 / sqrt(1 + t * t);
    appendRow(factor, x[p] + t * off, c, x, c * t, y);
    appendRow(factor, y[q] - t * off, c, y, -c * t, x);
  }
  return factor;
}
