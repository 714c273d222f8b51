// Eigenvalues alone: reduction to tridiagonal form, then the root-free QL iteration.
// Each value is right to a few roundings of the largest.

import { Matrix, Vector } from "../math/storage";
import { dot } from "../math/vector";
import { normalise } from "./scaling";
import { tridiagonalise } from "./tridiagonalise";

const ITERATIONS_PER_VALUE = 60;

/**
 * One shifted QL sweep of rows low…high, after Pal, Walker and Kahan. The recurrence for p is
 * rearranged so that its two divisions run side by side instead of one after the other.
 */
export function sweepQL(d: Vector, e: Vector, low: i32, high: i32, shift: f64): void {
  let gamma = d[high] - shift;
  let p = gamma * gamma;
  let sine: f64 = 0;
  for (let i = high - 1; i >= low; i--) {
    const off = e[i];
    const alpha = d[i];
    const r = p + off;
    e[i + 1] = sine * r;
    const t = p * (alpha - shift) - off * gamma;
    const next = t / r;
    d[i + 1] = gamma + (alpha - next);
    if (p > 1e-280) p = next * (t / p);
    else p = (1 - sine) * off;
    sine = off / r;
    gamma = next;
  }
  e[low] = sine * p;
  d[low] = shift + gamma;
}

/** Overwrites d with the eigenvalues. e holds the squared off-diagonal. False if the iteration stalls. */
function rootFreeQL(d: Vector, e: Vector, order: i32, negligible: f64): bool {
  let budget = ITERATIONS_PER_VALUE * order;
  for (let low = 0; low < order - 1; low++) {
    while (e[low] > negligible) {
      if (--budget < 0) return false;
      let high = low + 1;
      while (high < order - 1 && e[high] > negligible) high++;
      const half = (d[low + 1] - d[low]) / 2;
      const wilkinsonShift = d[low] - e[low] / (half + copysign(sqrt(half * half + e[low]), half));
      sweepQL(d, e, low, high, wilkinsonShift);
    }
  }
  return true;
}

/** Writes a symmetric matrix's eigenvalues, unsorted. Destroys `matrix`. False if they did not converge. */
export function symmetricEigenvalues(matrix: Matrix, values: Vector): bool {
  const order = matrix.rows;
  const power = normalise(matrix);
  const offSquared = Vector.zeros(order);
  // An off-diagonal entry within one rounding of the matrix's norm moves no eigenvalue by more than that.
  const negligible = (dot(matrix.values, matrix.values, order * matrix.stride) * (f64.EPSILON * f64.EPSILON)) / 4;
  tridiagonalise(matrix, values, offSquared, negligible);
  const converged = rootFreeQL(values, offSquared, order, negligible);
  for (let i = 0; i < order; i++) values[i] *= power;
  return converged;
}
