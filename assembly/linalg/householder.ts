import { Vector } from "../math/storage";
import { scale } from "../math/vector";

/**
 * Writes u such that I − uuᵀ sends x to β·e(pivot), and returns β. `squaredNorm` is |x|², and not 0.
 * u and x may be the same storage.
 */
export function reflector(u: Vector, x: Vector, length: i32, pivot: i32, squaredNorm: f64): f64 {
  const lead = x[pivot];
  const beta = -copysign(sqrt(squaredNorm), lead);
  const factor = 1 / sqrt(squaredNorm - lead * beta);
  scale(u, factor, x, length);
  u[pivot] = (lead - beta) * factor;
  return beta;
}
