import { CHUNK, Integers, Matrix, Rows, Vector } from "../math/storage";
import { axpy, copy, dot, fill } from "../math/vector";
import { SignedFactor } from "./factor";
import { reflector } from "./householder";

/** Columns whose remainder is this small, squared and relative to the first pivot, hold only rounding. */
const EXHAUSTED: f64 = 1e-34;
const LEAST_BLOCK = 1024;
/** A squared norm that subtraction has brought down by this factor has too few digits left, and is measured again. */
const CANCELLED: f64 = 1e-8;

/**
 * The R of a tall matrix J = QR, built from blocks of J's rows in memory that does not depend on their number.
 * Householder reflections with column pivoting keep small singular values, which forming JᵀJ would lose.
 */
@final @unmanaged export class StreamingQR {
  /** Row j is column j of the R so far, followed by that of the rows added since. */
  private columns: Matrix;
  private filled: i32 = 0;
  private order: Integers;
  /** Each column's squared norm below the finished rows: as kept up by subtraction, and when it was last measured. */
  private remainders: Vector;
  private measured: Vector;

  constructor(
    private count: i32,
    totalRows: f64,
  ) {
    this.columns = new Matrix(count, i32(min(totalRows, f64(count + max(count, LEAST_BLOCK)))));
    this.order = Integers.range(count);
    this.remainders = Vector.zeros(count);
    this.measured = Vector.zeros(count);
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

  private measure(j: i32, from: i32): f64 {
    const column = this.columns.row(j).from(from);
    const squaredNorm = dot(column, column, this.filled - from);
    this.remainders[j] = squaredNorm;
    this.measured[j] = squaredNorm;
    return squaredNorm;
  }

  private compress(): void {
    const columns = this.columns,
      order = this.order,
      remainders = this.remainders,
      count = this.count;
    for (let j = 0; j < count; j++) this.measure(j, 0);
    let floor: f64 = 0;
    let k = 0;
    for (; k < min(count, this.filled); k++) {
      let largest = k;
      for (let j = k + 1; j < count; j++) if (remainders[order[j]] > remainders[order[largest]]) largest = j;
      order.swap(k, largest);
      const squaredNorm = this.measure(order[k], k);
      if (k == 0) floor = max(EXHAUSTED * squaredNorm, 1e-300);
      if (!(squaredNorm > floor)) break;
      const length = this.filled - k;
      const pivot = columns.row(order[k]).from(k);
      const beta = reflector(pivot, pivot, length, 0, squaredNorm);
      for (let j = k + 1; j < count; j++) {
        const column = columns.row(order[j]).from(k);
        axpy(column, column, -dot(pivot, column, length), pivot, length);
        const remainder = (remainders[order[j]] -= column[0] * column[0]);
        if (remainder < CANCELLED * this.measured[order[j]]) this.measure(order[j], k + 1);
      }
      fill(pivot, 0, length);
      pivot[0] = beta;
    }
    this.filled = k;
  }
}

/**
 * A factor with the same nonzero eigenvalues, but other eigenvectors: the R of its transpose. It is square, and its rows
 * are closer to orthogonal, so Jacobi's method needs shorter and fewer sweeps (Drmač and Veselić).
 */
export function squareFactor(factor: SignedFactor): SignedFactor {
  const rank = factor.rank,
    length = factor.rows.columns;
  const qr = new StreamingQR(rank, length);
  const block = Rows.zeros(rank);
  for (let start = 0; start < length; start += CHUNK) {
    const count = min(CHUNK, length - start);
    for (let k = 0; k < rank; k++) copy(block.row(k), factor.rows.row(k).from(start), count);
    qr.append(block, count);
  }
  return qr.finish(false);
}
