import { addProduct, both, mul, sub, sumLanes } from "../math/lanes";
import { Matrix, roundUpToStrip, STRIP, Vector } from "../math/storage";
import { copy, fill } from "../math/vector";
import { combine } from "./product";

/** Rows finished together, so that each pass over the rows above them serves several. */
const BAND = 4;

/** Solves (A + shift·I)x = b through A + shift·I = UᵀU. */
@final @unmanaged export class Cholesky {
  /** U, with the reciprocal of each diagonal entry in its place. */
  private upper: Matrix;
  private solution: Vector;

  constructor(private order: i32) {
    this.upper = new Matrix(order, order);
    this.solution = Vector.zeros(order + 1);
  }

  /** Reads only the upper triangle of `matrix`. False if the shifted matrix is not positive definite. */
  factor(matrix: Matrix, shift: f64): bool {
    const order = this.order;
    const upper = this.upper;
    const stride = upper.stride;
    for (let top = 0; top < order; top += BAND) {
      const count = min(BAND, order - top);
      if (top > 0) {
        // The band's own rows hold Σₖ U[k,i]·U[k,:] until they are finished.
        const left = top & -STRIP;
        const above = upper.values;
        const width = roundUpToStrip(order) - left;
        combine(
          upper.row(top).from(left),
          count,
          above.from(top),
          1,
          stride,
          above.from(left),
          top,
          stride,
          width,
          null,
          null,
        );
      } else fill(upper.values, 0, count * stride);
      for (let i = top; i < top + count; i++) if (!this.finishRow(i, top, matrix.row(i), shift)) return false;
    }
    return true;
  }

  // The loops below keep to aligned pairs: a load that straddles two recent stores would have to wait for both.

  /** Overwrites b with x. */
  solve(b: Vector): void {
    const x = this.solution,
      end = (this.order + 1) & -2;
    x[end - 1] = 0;
    copy(x, b, this.order);
    for (let i = 0; i < end; i += 2) {
      const row0 = this.upper.row(i),
        row1 = this.upper.row(i + 1);
      const x0 = x[i] * row0[i];
      const x1 = (x[i + 1] - x0 * row0[i + 1]) * row1[i + 1];
      x.setPair(i, f64x2(x0, x1));
      const share0 = both(x0),
        share1 = both(x1);
      for (let j = i + 2; j < end; j += 2)
        x.setPair(j, sub(x.pair(j), addProduct(mul(share0, row0.pair(j)), share1, row1.pair(j))));
    }
    for (let i = end - 2; i >= 0; i -= 2) {
      const row0 = this.upper.row(i),
        row1 = this.upper.row(i + 1);
      let sum0 = both(0),
        sum1 = sum0;
      for (let j = end - 2; j > i; j -= 2) {
        sum0 = addProduct(sum0, row0.pair(j), x.pair(j));
        sum1 = addProduct(sum1, row1.pair(j), x.pair(j));
      }
      const x1 = (x[i + 1] - sumLanes(sum1)) * row1[i + 1];
      x.setPair(i, f64x2((x[i] - sumLanes(sum0) - row0[i + 1] * x1) * row0[i], x1));
    }
    copy(b, x, this.order);
  }

  /** Takes the rows of its band, from `top` on, out of row i. */
  private finishRow(i: i32, top: i32, given: Vector, shift: f64): bool {
    const upper = this.upper,
      order = this.order;
    const row = upper.row(i);
    // The row after the last is all zeros.
    const above0 = upper.row(top < i ? top : order),
      above1 = upper.row(top + 1 < i ? top + 1 : order),
      above2 = upper.row(top + 2 < i ? top + 2 : order);
    const f0 = above0[i],
      f1 = above1[i],
      f2 = above2[i];
    const pivot = given[i] - row[i] - (f0 * f0 + f1 * f1 + f2 * f2) + shift;
    if (!(pivot > 0)) return false;
    const reciprocal = 1 / sqrt(pivot);
    for (let j = (i + 1) & -2; j < order; j += 2) {
      const taken = addProduct(
        addProduct(mul(both(f0), above0.pair(j)), both(f1), above1.pair(j)),
        both(f2),
        above2.pair(j),
      );
      row.setPair(j, mul(both(reciprocal), sub(sub(given.pair(j), row.pair(j)), taken)));
    }
    row[i] = reciprocal;
    if (order & 1) row[order] = 0;
    return true;
  }
}
