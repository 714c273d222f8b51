import { Matrix, roundUpToStrip, STRIP, Vector } from "../math/storage";
import { axpy, copy, dot, scale } from "../math/vector";
import { combine } from "./product";

/** Rows finished together, so that each pass over the rows above them serves several. */
const BAND = 4;

/** Solves (A + shift·I)x = b through A + shift·I = UᵀU. */
@final @unmanaged export class Cholesky {
  /** U, with the reciprocal of each diagonal entry in its place. */
  private upper: Matrix;

  constructor(private order: i32) {
    this.upper = new Matrix(order, order);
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
      }
      for (let i = top; i < top + count; i++) {
        const row = upper.row(i).from(i);
        const length = order - i;
        if (top > 0) axpy(row, matrix.row(i).from(i), -1, row, length);
        else copy(row, matrix.row(i).from(i), length);
        for (let k = top; k < i; k++) axpy(row, row, -upper.row(k)[i], upper.row(k).from(i), length);
        const pivot = row[0] + shift;
        if (!(pivot > 0)) return false;
        const reciprocal = 1 / sqrt(pivot);
        scale(row, reciprocal, row, length);
        row[0] = reciprocal;
      }
    }
    return true;
  }

  /** Overwrites b with x. */
  solve(b: Vector): void {
    const order = this.order;
    for (let i = 0; i < order; i++) {
      const row = this.upper.row(i);
      b[i] *= row[i];
      axpy(b.from(i + 1), b.from(i + 1), -b[i], row.from(i + 1), order - i - 1);
    }
    for (let i = order - 1; i >= 0; i--) {
      const row = this.upper.row(i);
      b[i] = (b[i] - dot(row.from(i + 1), b.from(i + 1), order - i - 1)) * row[i];
    }
  }
}
