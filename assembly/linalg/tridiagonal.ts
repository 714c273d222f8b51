// Eigenvalues alone: Householder reduction to tridiagonal form, then the root-free QL iteration.
// Each value is right to a few roundings of the largest.

import { addProduct, both, mul, sub, sumLanes } from "../math/lanes";
import { Matrix, Vector } from "../math/storage";
import { axpy, dot, fill } from "../math/vector";
import { reflector } from "./householder";
import { normalise } from "./scaling";

/** With the largest entry near 1, a squared off-diagonal entry this small moves no eigenvalue visibly. */
const NEGLIGIBLE: f64 = (f64.EPSILON * f64.EPSILON) / 4;
const ITERATIONS_PER_VALUE = 60;

/** A −= vwᵀ + wvᵀ and then p += Au, for rows i and i + 1 of a lower triangle, in one pass over them. */
export function updateAndMultiply(
  top: Vector,
  bottom: Vector,
  i: i32,
  v: Vector,
  w: Vector,
  u: Vector,
  p: Vector,
): void {
  const v0 = v.splat(i),
    w0 = w.splat(i),
    u0 = u.splat(i);
  const v1 = v.splat(i + 1),
    w1 = w.splat(i + 1),
    u1 = u.splat(i + 1);
  let sum0 = both(0);
  let sum1 = both(0);
  for (let j = 0; j < i; j += 2) {
    const vj = v.pair(j);
    const wj = w.pair(j);
    const a0 = sub(top.pair(j), addProduct(mul(v0, wj), w0, vj));
    top.setPair(j, a0);
    const a1 = sub(bottom.pair(j), addProduct(mul(v1, wj), w1, vj));
    bottom.setPair(j, a1);
    const uj = u.pair(j);
    sum0 = addProduct(sum0, a0, uj);
    sum1 = addProduct(sum1, a1, uj);
    p.setPair(j, addProduct(addProduct(p.pair(j), a0, u0), a1, u1));
  }
  const corner = (top[i] -= 2 * v[i] * w[i]);
  const side = (bottom[i] -= v[i + 1] * w[i] + w[i + 1] * v[i]);
  const last = (bottom[i + 1] -= 2 * v[i + 1] * w[i + 1]);
  p[i] = sumLanes(sum0) + corner * u[i] + side * u[i + 1];
  p[i + 1] = sumLanes(sum1) + side * u[i] + last * u[i + 1];
}

/** Reduces from the last row up. Each reflection is applied during the next one's product. */
function tridiagonalise(matrix: Matrix, diagonal: Vector, offSquared: Vector): void {
  const order = matrix.rows;
  let v = Vector.zeros(order + 1);
  let w = Vector.zeros(order + 1);
  let u = Vector.zeros(order + 1);
  let p = Vector.zeros(order + 1);
  for (let k = order - 1; k >= 0; k--) {
    const row = matrix.row(k);
    axpy(row, row, -v[k], w, k + 1);
    axpy(row, row, -w[k], v, k + 1);
    diagonal[k] = row[k];
    if (k == 0) break;
    const squaredNorm = dot(row, row, k);
    offSquared[k - 1] = squaredNorm;
    if (squaredNorm > NEGLIGIBLE) reflector(u, row, k, k - 1, squaredNorm);
    else fill(u, 0, k);
    // An odd count of rows takes in row k as well; these zeros keep it out of the result.
    u[k] = v[k] = w[k] = 0;
    for (let i = 0; i < k; i += 2) updateAndMultiply(matrix.row(i), matrix.row(i + 1), i, v, w, u, p);
    axpy(p, p, -0.5 * dot(p, u, k), u, k);
    const spareU = v;
    const spareP = w;
    v = u;
    w = p;
    u = spareU;
    p = spareP;
  }
}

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
function rootFreeQL(d: Vector, e: Vector, order: i32): bool {
  let budget = ITERATIONS_PER_VALUE * order;
  for (let low = 0; low < order - 1; low++) {
    while (e[low] > NEGLIGIBLE) {
      if (--budget < 0) return false;
      let high = low + 1;
      while (high < order - 1 && e[high] > NEGLIGIBLE) high++;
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
  tridiagonalise(matrix, values, offSquared);
  const converged = rootFreeQL(values, offSquared, order);
  for (let i = 0; i < order; i++) values[i] *= power;
  return converged;
}
