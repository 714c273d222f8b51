// The Gauss rule of a weighted set of points (Golub and Welsch). Lanczos's recurrence gives the polynomials that are
// orthonormal on the points, as a tridiagonal matrix, whose eigenvalues are the nodes. Values at the points are
// projected on the same polynomials, so that a sum of squared gaps from them carries over too.

import { Matrix, roundUpToStrip, Vector } from "../math/storage";
import { axpy, copy, dot, multiply, scale } from "../math/vector";
import { jacobiEigen } from "./jacobi";

/** A shorter new direction means that the distinct points have run out. */
const EXHAUSTED: f64 = 1e-6;
/** The recurrence stays orthogonal by itself with this many times the square of the nodes in points. */
const POINTS_TO_TRUST: f64 = 2;

/**
 * `points` has a row of places in [−1, 1], a row of the weights' square roots with norm 1, and rows of values. The result
 * has the same rows for `count` nodes, or is null. The rows of values are left with their weighted remainders.
 */
export function gaussRule(points: Matrix, count: i32): Matrix | null {
  const length = points.columns,
    width = roundUpToStrip(length);
  const x = points.row(0);
  const kept = length < POINTS_TO_TRUST * count * count ? count : 3;
  const basis = new Matrix(kept, length);
  const recurrence = new Matrix(count, count);
  const coefficients = new Matrix(points.rows, count);
  copy(basis.row(0), points.row(1), length);
  for (let k = 2; k < points.rows; k++) multiply(points.row(k), points.row(k), points.row(1), width);
  for (let j = 0; ; j++) {
    const q = basis.row(j % kept);
    for (let k = 2; k < points.rows; k++) {
      coefficients.row(k)[j] = dot(q, points.row(k), length);
      axpy(points.row(k), points.row(k), -coefficients.row(k)[j], q, length);
    }
    const next = j + 1 < count ? basis.row((j + 1) % kept) : points.row(1);
    multiply(next, x, q, width);
    if (j > 0) axpy(next, next, -recurrence.row(j)[j - 1], basis.row((j - 1) % kept), length);
    recurrence.row(j)[j] = dot(q, next, length);
    if (j + 1 == count) break;
    axpy(next, next, -recurrence.row(j)[j], q, length);
    for (let i = 0; kept == count && i <= j; i++)
      axpy(next, next, -dot(basis.row(i), next, length), basis.row(i), length);
    const size = sqrt(dot(next, next, length));
    if (!(size > EXHAUSTED)) return null;
    scale(next, 1 / size, next, length);
    recurrence.row(j + 1)[j] = size;
  }

  const rule = new Matrix(points.rows, count);
  const vectors = jacobiEigen(recurrence, rule.row(0));
  if (!vectors) return null;
  for (let i = 0; i < count; i++) {
    const vector = vectors.row(i);
    rule.row(1)[i] = abs(vector[0]);
    for (let k = 2; k < points.rows; k++) rule.row(k)[i] = dot(coefficients.row(k), vector, count) / vector[0];
  }
  return rule;
}
