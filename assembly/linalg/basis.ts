// Long vectors, as the first rows of a matrix, for Krylov methods.

import { Matrix, Vector } from "../math/storage";
import { axpy, copy, dot, fill, scale } from "../math/vector";

/** Columns that are recombined at a time, few enough to stay in cache. */
const BLOCK = 256;

/** Takes the orthonormal rows before row `count` out of it, adds what it held of each to `shares`, and returns its norm. */
export function orthonormalise(basis: Matrix, count: i32, shares: Vector): f64 {
  const row = basis.row(count),
    length = basis.columns;
  // Twice is enough (Kahan and Parlett).
  for (let pass = 0; pass < 2; pass++) {
    for (let k = count - 1; k >= 0; k--) {
      const share = dot(basis.row(k), row, length);
      axpy(row, row, -share, basis.row(k), length);
      shares[k] += share;
    }
  }
  const norm = sqrt(dot(row, row, length));
  if (norm > 0) scale(row, 1 / norm, row, length);
  return norm;
}

/** Row i becomes Σₖ weights[i·count + k]·rowₖ, for i < `kept` and k < `count`. */
export function recombine(basis: Matrix, kept: i32, count: i32, weights: Vector): void {
  const scratch = Vector.zeros(kept * BLOCK);
  for (let left = 0; left < basis.columns; left += BLOCK) {
    const width = min(BLOCK, basis.columns - left);
    fill(scratch, 0, kept * BLOCK);
    for (let i = 0; i < kept; i++) {
      const sum = scratch.from(i * BLOCK);
      for (let k = 0; k < count; k++) axpy(sum, sum, weights[i * count + k], basis.row(k).from(left), width);
    }
    for (let i = 0; i < kept; i++) copy(basis.row(i).from(left), scratch.from(i * BLOCK), width);
  }
}
