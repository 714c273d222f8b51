import { Integers, Matrix, Rows, Vector } from "../math/storage";
import { axpy, copy, dot, fill } from "../math/vector";
import { SignedFactor } from "./factor";
import { reflector } from "./householder";

/** Columns whose remainder is this small, squared and relative to the first pivot, hold only rounding. */
const EXHAUSTED: f64 = 1e-34;
const LEAST_BLOCK = 1024;

/**
 * The R of a tall matrix J = QR, built from blocks of J's rows in memory that does not depend on their number.
 * Householder reflections with column pivoting keep small singular values, which forming JᵀJ would lose.
 */
@final @unmanaged export class StreamingQR {
  /** Row j is column j of the R so far, followed by that of the rows added since. */
  private columns: Matrix;
  private filled: i32 = 0;
  private order: Integers;
  private remainders: Vector;

  constructor(
    private count: i32,
    totalRows: f64,
  ) {
    this.columns = new Matrix(count, i32(min(totalRows, f64(count + max(count, LEAST_BLOCK)))));
    this.order = Integers.range(count);
    this.remainders = Vector.zeros(count);
  }

  /** Adds `length` rows of J, given as one row of `block` per column of J. */
  append(block: Rows, length: i32): void {
    if (this.filled + length > this.columns.columns) this.compress();
    for (let j = 0; j < this.count; j++) copy(this.columns.row(j).from(this.filled), block.row(j), length);
    this.filled += length;
  }

  /** JᵀJ as a sum over the rows of R, with room for a whole basis if asked. */
  finish(wholeBasis: bool): SignedFactor {
    this.compress();
    const factor = new SignedFactor(wholeBasis ? this.count : this.filled, this.count);
    for (let k = 0; k < this.filled; k++) {
      const row = factor.append(1);
      for (let j = 0; j < this.count; j++) row[j] = this.columns.row(j)[k];
    }
    return factor;
  }

  private compress(): void {
    const columns = this.columns,
      order = this.order,
      remainders = this.remainders,
      count = this.count;
    for (let j = 0; j < count; j++) remainders[j] = dot(columns.row(j), columns.row(j), this.filled);
    let floor: f64 = 0;
    let k = 0;
    for (; k < min(count, this.filled); k++) {
      let largest = k;
      for (let j = k + 1; j < count; j++) if (remainders[order[j]] > remainders[order[largest]]) largest = j;
      order.swap(k, largest);
      const squaredNorm = remainders[order[k]];
      if (k == 0) floor = max(EXHAUSTED * squaredNorm, 1e-300);
      if (!(squaredNorm > floor)) break;
      const length = this.filled - k;
      const pivot = columns.row(order[k]).from(k);
      const beta = reflector(pivot, pivot, length, 0, squaredNorm);
      for (let j = k + 1; j < count; j++) {
        const column = columns.row(order[j]).from(k);
        axpy(column, column, -dot(pivot, column, length), pivot, length);
        remainders[order[j]] = dot(column.from(1), column.from(1), length - 1);
      }
      fill(pivot, 0, length);
      pivot[0] = beta;
    }
    this.filled = k;
  }
}
