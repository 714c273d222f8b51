// erf and erfc, each within 8 ulp of its own value wherever that is a normal number.

import { millsRatio, tabulateMillsRatio } from "./elementary";
import { both, first } from "./lanes";

const SERIES_TERMS = 20;
/** Past this, erfc is below the least float64. */
const UNDERFLOW: f64 = 28;

/** Maclaurin's series, (2/√π) Σ (−1)ᵏ x²ᵏ⁺¹/(k!(2k + 1)), for |x| < 1. */
function nearZero(x: f64): f64 {
  let sum: f64 = 0;
  for (let k = SERIES_TERMS; k > 0; k--) sum = (-(x * x) / k) * (1.0 / (2 * k + 1) + sum);
  return 1.1283791670955126 * (x + x * sum);
}

/** erfc x = √(2/π)·exp(−x²)·M(x√2) for x ≥ 0, where M is Mills' ratio. */
function tail(x: f64): f64 {
  if (!(x < UNDERFLOW)) return isNaN(x) ? x : 0;
  tabulateMillsRatio();
  // Rounding x² would cost x² ulp, but the square of its leading half is exact.
  const head = f64(f32(x));
  const scaled = 0.7978845608028654 * first(millsRatio(both(x * NativeMath.SQRT2)));
  return (scaled + scaled * NativeMath.expm1((head - x) * (head + x))) * NativeMath.exp(-head * head);
}

export function erf(x: f64): f64 {
  return abs(x) < 1 ? copysign(nearZero(x), x) : copysign(1 - tail(abs(x)), x);
}

export function erfc(x: f64): f64 {
  return x < 0.5 ? 1 - erf(x) : tail(x);
}
