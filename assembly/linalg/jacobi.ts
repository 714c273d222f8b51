// Jacobi's eigenvalue method in its one-sided form: factor the matrix, then rotate the factor's rows until they
// are orthogonal. They are then the eigenvectors, with eigenvalues signₖ·|rowₖ|².

import { progress, Task } from "../math/progress";
import { Matrix, roundUpToStrip, Vector } from "../math/storage";
import { axpy, dot, scale } from "../math/vector";
import { bunchParlett } from "./bunch-parlett";
import { SignedFactor } from "./factor";
import { combine } from "./product";
import { Rotations } from "./rotations";
import { normalise } from "./scaling";

const SWEEP_LIMIT = 60;
const USUAL_SWEEPS = 10;

/** Fills the rows after the first `rank`, which are orthonormal, so that all of them are. */
function completeBasis(basis: Matrix, rank: i32): void {
  const order = basis.columns;
  const stride = basis.stride,
    width = roundUpToStrip(order);
  const covered = Vector.zeros(order),
    shares = Vector.zeros(order),
    overlap = Vector.zeros(width);
  if (rank == 0) basis.values[rank++] = 1;
  for (let k = 0; k < order; k++) {
    const row = basis.row(k);
    if (k >= rank) {
      let freshest = 0;
      for (let i = 1; i < order; i++) if (covered[i] < covered[freshest]) freshest = i;
      // Gram–Schmidt on a coordinate vector, and a second time if most of it cancelled.
      combine(row, 1, basis.values.from(freshest), 0, stride, basis.values, k, stride, width, null, null);
      row[freshest] -= 1;
      if (covered[freshest] > 0.75) {
        for (let j = 0; j < k; j++) shares[j] = dot(row, basis.row(j), order);
        combine(overlap, 1, shares, 0, 1, basis.values, k, stride, width, null, null);
        axpy(row, row, -1, overlap, order);
      }
      scale(row, 1 / sqrt(dot(row, row, order)), row, order);
    }
    for (let i = 0; i < order; i++) covered[i] += row[i] * row[i];
  }
}

/**
 * Writes the first `rank` eigenvalues, times `multiplier`, and turns the factor's rows into unit eigenvectors.
 * If the factor has room for all of them, the null space's follow. False if the sweeps did not converge.
 */
export function diagonaliseFactor(factor: SignedFactor, multiplier: f64, values: Vector): bool {
  const rotations = new Rotations(factor);
  let sweeps = 0;
  while (rotations.sweep()) {
    if (++sweeps == SWEEP_LIMIT) return false;
    progress(Task.Eigenvalues, sweeps, max(sweeps + 1, USUAL_SWEEPS));
  }
  const order = factor.rows.columns;
  for (let k = 0; k < factor.rank; k++) {
    const row = factor.rows.row(k);
    rotations.measure(k);
    values[k] = factor.signs[k] * rotations.squaredNorms[k] * multiplier;
    scale(row, 1 / sqrt(dot(row, row, order)), row, order);
  }
  if (factor.rank < order && factor.rows.rows == order) completeBasis(factor.rows, factor.rank);
  return true;
}

/** A symmetric matrix's eigenvectors as rows, with their `values`, unsorted; or null. Destroys `matrix`. */
export function jacobiEigen(matrix: Matrix, values: Vector): Matrix | null {
  const power = normalise(matrix);
  const factor = bunchParlett(matrix);
  return diagonaliseFactor(factor, power, values) ? factor.rows : null;
}
