// The linear least-squares problem inside each Levenberg–Marquardt step:
//
//   minimise |ρ + Js|² + μ|s + t|²  over s
//
// It can be solved among the parameters or among the residuals, whichever is less work.

import { Vector } from "../math/storage";

export abstract class LinearModel {
  /** Takes the Jacobian at `position`. */
  abstract linearise(position: Vector): void;

  /** Sets μ. False if it is too small to outweigh rounding. */
  abstract damp(shift: f64): bool;

  /** Writes s for the residuals at the point of linearisation, and returns the fall in |ρ|² that it predicts. */
  abstract firstStep(step: Vector, residuals: Vector, pull: Vector): f64;

  /** Writes s for other residuals. `position` is the point of linearisation. */
  abstract laterStep(step: Vector, residuals: Vector, pull: Vector, position: Vector): void;
}
