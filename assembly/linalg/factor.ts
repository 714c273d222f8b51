import { Matrix, Vector } from "../math/storage";

/** A symmetric matrix as Σₖ signs[k]·gₖgₖᵀ, where gₖ is row k of `rows` and k < rank. */
@final @unmanaged export class SignedFactor {
  rank: i32 = 0;
  rows: Matrix;
  signs: Vector;

  constructor(capacity: i32, order: i32) {
    this.rows = new Matrix(capacity, order);
    this.signs = Vector.zeros(capacity + 1);
  }

  /** Returns the new row, all zeros, for the caller to fill. */
  append(sign: f64): Vector {
    this.signs[this.rank] = sign;
    return this.rows.row(this.rank++);
  }
}
