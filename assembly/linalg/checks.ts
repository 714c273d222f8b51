import { Matrix } from "../math/storage";
import { areFinite, largestMagnitude } from "../math/vector";

/** Entries may differ from their mirror images by this much of the largest, as rounding leaves them. */
const ASYMMETRY: f64 = 1e-12;

/** row·columns + column of an entry that differs from its mirror image by more than rounding, or −1. */
export function firstAsymmetry(matrix: Matrix): i32 {
  const allowed = ASYMMETRY * largestMagnitude(matrix.values, matrix.rows * matrix.stride);
  for (let i = 1, stride = matrix.stride; i < matrix.rows; i++) {
    const row = matrix.row(i);
    const column = matrix.values.from(i);
    for (let j = 0; j < i; j++) if (abs(row[j] - column[j * stride]) > allowed) return i * matrix.columns + j;
  }
  return -1;
}

export function allFinite(matrix: Matrix): bool {
  return areFinite(matrix.values, matrix.rows * matrix.stride);
}
