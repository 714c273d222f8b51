// One-sided Jacobi (Hestenes; Veselić for mixed signs). Rotations that keep Σ signₖ·gₖgₖᵀ make the rows gₖ
// orthogonal, and they are then the eigenvectors, with eigenvalues signₖ·|gₖ|². For rows x and y:
//
//   a = |x|²;  b = |y|²;  g = x·y;  s = sign(x)·sign(y);  d = a − s·b
//   t = 2g / (d + sign(d)·√(d² + 4s·g²));   c² = 1/(1 + s·t²)
//   x′ = c(x + s·t·y);   y′ = c(y − t·x)
//
// The factors c are kept aside as squared row scales: that saves work, and their rounding does not pile up.

import { add, addProduct, both, sumLanes } from "../math/lanes";
import { Integers, Matrix, Vector } from "../math/storage";
import { axpy, dot, scale } from "../math/vector";
import { bunchParlett } from "./bunch-parlett";
import { SignedFactor } from "./factor";
import { normalise } from "./scaling";

const SWEEP_LIMIT = 60;

/** x += p·y and y += q·x at once, over a multiple of four entries. Returns the new x's product with `next`. */
export function rotate(x: Vector, y: Vector, p: f64, q: f64, next: Vector, length: i32): f64 {
  const ps = both(p);
  const qs = both(q);
  let sum0 = both(0);
  let sum1 = both(0);
  for (let i = 0; i < length; i += 4) {
    const atX = changetype<usize>(x.from(i));
    const atY = changetype<usize>(y.from(i));
    const atNext = changetype<usize>(next.from(i));
    const x0 = v128.load(atX),
      x1 = v128.load(atX, 16);
    const y0 = v128.load(atY),
      y1 = v128.load(atY, 16);
    const new0 = addProduct(x0, ps, y0),
      new1 = addProduct(x1, ps, y1);
    sum0 = addProduct(sum0, new0, v128.load(atNext));
    sum1 = addProduct(sum1, new1, v128.load(atNext, 16));
    v128.store(atX, new0);
    v128.store(atX, new1, 16);
    v128.store(atY, addProduct(y0, qs, x0));
    v128.store(atY, addProduct(y1, qs, x1), 16);
  }
  return sumLanes(add(sum0, sum1));
}


@final @unmanaged class Rotations {
  private length: i32;
  private squaredTolerance: f64;
  /** Row numbers, by decreasing norm as far as the sweep has come. */
  private order: Integers;
  squaredScales: Vector;
  squaredNorms: Vector;

  constructor(private factor: SignedFactor) {
    const columns = factor.rows.columns;
    this.length = (columns + 3) & -4;
    this.squaredTolerance = max(columns, 16) * (f64.EPSILON * f64.EPSILON);
    this.order = Integers.range(factor.rank + 1);
    this.squaredScales = Vector.zeros(factor.rank);
    this.squaredNorms = Vector.zeros(factor.rank);
    for (let k = 0; k < factor.rank; k++) this.squaredScales[k] = 1;
  }

  measure(k: i32): void {
    const row = this.factor.rows.row(k);
    if (!(this.squaredScales[k] > 1e-20 && this.squaredScales[k] < 1e20)) {
      scale(row, sqrt(this.squaredScales[k]), row, this.length);
      this.squaredScales[k] = 1;
    }
    this.squaredNorms[k] = this.squaredScales[k] * dot(row, row, this.length);
  }

  /** Returns whether any pair needed a rotation. */
  sweep(): bool {
    const rank = this.factor.rank;
    for (let k = 0; k < rank; k++) this.measure(k);
    let rotated = false;
    for (let i = 0; i < rank - 1; i++) {
      // de Rijk's ordering, larger norms first, needs fewer sweeps.
      let largest = i;
      for (let j = i + 1; j < rank; j++) {
        if (this.squaredNorms[this.order[j]] > this.squaredNorms[this.order[largest]]) largest = j;
      }
      this.order.swap(i, largest);
      if (this.rotateAgainstLater(i)) rotated = true;
    }
    return rotated;
  }

  private rotateAgainstLater(position: i32): bool {
    const rows = this.factor.rows,
      signs = this.factor.signs,
      rank = this.factor.rank;
    const order = this.order,
      norms = this.squaredNorms,
      scales = this.squaredScales,
      length = this.length;
    const i = order[position];
    const x = rows.row(i);
    let product = dot(x, rows.row(order[position + 1]), length);
    let rotated = false;
    for (let later = position + 1; later < rank; later++) {
      const j = order[later];
      const next = rows.row(order[later + 1]);
      // Everything is relative to the larger norm, so that tiny rows do not underflow.
      const unit = 1 / max(norms[i], norms[j]);
      const a = norms[i] * unit,
        b = norms[j] * unit,
        g = product * unit;
      const squaredG = g * g * (scales[i] * scales[j]);
      if (!(squaredG > this.squaredTolerance * a * b)) {
        product = dot(x, next, length);
        continue;
      }
      rotated = true;
      const s = signs[i] * signs[j];
      const d = a - s * b;
      const tOverG = 2 / (d + copysign(sqrt(d * d + 4 * s * squaredG), d));
      product = rotate(x, rows.row(j), tOverG * (g * s * scales[j]), -tOverG * (g * scales[i]), next, length);
      const tg = tOverG * squaredG;
      const shrink = (s * tOverG * tg) / (1 + s * tOverG * tg);
      scales[i] -= scales[i] * shrink;
      scales[j] -= scales[j] * shrink;
      const larger = max(norms[i], norms[j]);
      norms[i] += s * tg * larger;
      norms[j] -= tg * larger;
      // An update that cancels is not to be trusted.
      if (a + s * tg < 0.1 * a) norms[i] = scales[i] * dot(x, x, length);
      if (b - tg < 0.1 * b) this.measure(j);
    }
    return rotated;
  }
}

/** Fills the rows after the first `rank`, which are orthonormal, so that all of them are. */
function completeBasis(basis: Matrix, rank: i32): void {
  const order = basis.columns;
  const covered = Vector.zeros(order);
  for (let k = 0; k < order; k++) {
    const row = basis.row(k);
    if (k >= rank) {
      let freshest = 0;
      for (let i = 1; i < order; i++) if (covered[i] < covered[freshest]) freshest = i;
      row[freshest] = 1;
      // Gram–Schmidt twice is enough.
      for (let pass = 0; pass < 2; pass++) {
        for (let j = 0; j < k; j++) axpy(row, row, -dot(row, basis.row(j), order), basis.row(j), order);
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
  while (rotations.sweep()) if (++sweeps == SWEEP_LIMIT) return false;
  const order = factor.rows.columns;
  for (let k = 0; k < factor.rank; k++) {
    const row = factor.rows.row(k);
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
