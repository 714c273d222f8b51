import { Matrix } from "../math/storage";
import { largestMagnitude, scale } from "../math/vector";

/**
 * Divides a matrix by a power of two near its largest entry, which is exact, and returns that power.
 * Squares can then neither overflow nor lose anything that matters to underflow.
 */
export function normalise(matrix: Matrix): f64 {
  const length = matrix.rows * matrix.stride;
  const largest = max(largestMagnitude(matrix.values, length), f64.MIN_NORMAL_VALUE);
  const power = reinterpret<f64>(reinterpret<u64>(largest) & 0x7ff0000000000000);
  scale(matrix.values, 1 / power, matrix.values, length);
  return power;
}
