// Householder reduction of a symmetric matrix, from its last row up. Each reflection I − uuᵀ changes the matrix by
// −uwᵀ − wuᵀ, where w = p − ½(uᵀp)u and p = Au. That change is made during the next reflection's product, with its
// u renamed v, so each row of the result costs one pass over the matrix.

import { add, addProduct, both, mul, sub, sumLanes } from "../math/lanes";
import { progress, Task } from "../math/progress";
import { Matrix, Vector } from "../math/storage";
import { axpy, copy, dot, fill } from "../math/vector";
import { reflector } from "./householder";

/** The vectors v, w, u and p lie this far apart, so that one register addresses all four. It exceeds any order. */
const APART: i32 = 8192 + 136;
const W = APART,
  U = 2 * APART,
  P = 3 * APART;
const VECTORS = changetype<Vector>(memory.data(8 * 4 * APART, 64));

/**
 * The lower triangle is packed in bands of two rows, each a run of 2×2 blocks up to and including the diagonal one,
 * so that a pass reads memory straight through. This is where row i starts; its pairs of entries are 4 apart.
 */
@inline function packedRow(packed: Vector, i: i32): Vector {
  const band = i >> 1;
  return packed.from(2 * band * (band + 1) + 2 * (i & 1));
}

/** Packs the matrix into its own storage. No band reaches the rows of a later one. */
function pack(matrix: Matrix): Vector {
  const top = Vector.zeros(matrix.stride);
  for (let i = 0; i < matrix.rows; i += 2) {
    copy(top, matrix.row(i), i + 2);
    const band = packedRow(matrix.values, i),
      bottom = matrix.row(i + 1);
    for (let j = 0; j <= i; j += 2) {
      band.setPair(2 * j + 2, bottom.pair(j));
      band.setPair(2 * j, top.pair(j));
    }
  }
  return matrix.values;
}

/** A −= vwᵀ + wvᵀ and then p += Au, for the band of rows i and i + 1. */
export function updateAndMultiply(band: usize, i: i32): void {
  const here = VECTORS.from(i);
  const v0 = here.splat(0),
    w0 = here.splat(W),
    u0 = here.splat(U);
  const v1 = here.splat(1),
    w1 = here.splat(W + 1),
    u1 = here.splat(U + 1);
  let sum0 = both(0);
  let sum1 = both(0);
  let at = changetype<usize>(VECTORS);
  const end = changetype<usize>(here.from(2));
  do {
    const vj = v128.load(at),
      wj = v128.load(at, 8 * W),
      uj = v128.load(at, 8 * U),
      pj = v128.load(at, 8 * P);
    const a0 = sub(v128.load(band), addProduct(mul(v0, wj), w0, vj));
    const a1 = sub(v128.load(band, 16), addProduct(mul(v1, wj), w1, vj));
    v128.store(band, a0);
    v128.store(band, a1, 16);
    sum0 = addProduct(sum0, a0, uj);
    sum1 = addProduct(sum1, a1, uj);
    v128.store(at, add(pj, addProduct(mul(a0, u0), a1, u1)), 8 * P);
    band += 32;
    at += 16;
  } while (at != end);
  // The sums cover the whole diagonal block, so they replace what the loop added there.
  here.setPair(P, f64x2(sumLanes(sum0), sumLanes(sum1)));
}

/**
 * Writes the tridiagonal form's diagonal and the squares of its off-diagonal. Destroys `matrix`.
 * A row whose squared norm is `negligible` is left as it is; a sloppy Hessian ends in many of those.
 */
export function tridiagonalise(matrix: Matrix, diagonal: Vector, offSquared: Vector, negligible: f64): void {
  const order = matrix.rows;
  const v = VECTORS,
    w = v.from(W),
    u = v.from(U),
    p = v.from(P);
  fill(v, 0, order);
  fill(w, 0, order);
  const packed = pack(matrix);
  const row = Vector.zeros(order + 1);
  let waiting = false;
  for (let k = order - 1; k >= 0; k--) {
    // The work that is left goes as the cube of the rows.
    if (k % 64 == 63) progress(Task.Eigenvalues, order - i32((f64(k) * k * k) / order / order), order);
    for (let j = 0; j <= k; j += 2) row.setPair(j, packedRow(packed, k).pair(2 * j));
    axpy(row, row, -v[k], w, k + 1);
    axpy(row, row, -w[k], v, k + 1);
    diagonal[k] = row[k];
    if (k == 0) break;
    const squaredNorm = (offSquared[k - 1] = dot(row, row, k));
    const reflects = squaredNorm > negligible;
    if (!reflects && !waiting) continue;
    if (reflects) reflector(u, row, k, k - 1, squaredNorm);
    else fill(u, 0, k);
    // An odd count of rows takes in row k as well; these zeros keep it out of the result.
    u[k] = v[k] = w[k] = 0;
    for (let i = 0; i < k; i += 2) updateAndMultiply(changetype<usize>(packedRow(packed, i)), i);
    axpy(w, p, -0.5 * dot(p, u, k), u, k);
    copy(v, u, k);
    waiting = reflects;
  }
}
