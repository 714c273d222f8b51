// Scalar functions for formulas and statistics, from AssemblyScript's port of musl (within 2 ulp).
// JavaScript's own differ between engines; these give the same bits everywhere.

import { millsRatio, normalDensity, tabulateMillsRatio } from "./elementary";
import { both, first, mul } from "./lanes";

export { erf, erfc } from "./error-function";

export function sin(x: f64): f64 {
  return NativeMath.sin(x);
}

export function cos(x: f64): f64 {
  return NativeMath.cos(x);
}

export function tan(x: f64): f64 {
  return NativeMath.tan(x);
}

export function asin(x: f64): f64 {
  return NativeMath.asin(x);
}

export function acos(x: f64): f64 {
  return NativeMath.acos(x);
}

export function atan(x: f64): f64 {
  return NativeMath.atan(x);
}

export function sinh(x: f64): f64 {
  return NativeMath.sinh(x);
}

export function cosh(x: f64): f64 {
  return NativeMath.cosh(x);
}

export function tanh(x: f64): f64 {
  return NativeMath.tanh(x);
}

export function asinh(x: f64): f64 {
  return NativeMath.asinh(x);
}

export function acosh(x: f64): f64 {
  return NativeMath.acosh(x);
}

export function atanh(x: f64): f64 {
  return NativeMath.atanh(x);
}

export function exp(x: f64): f64 {
  return NativeMath.exp(x);
}

export function expm1(x: f64): f64 {
  return NativeMath.expm1(x);
}

export function log(x: f64): f64 {
  return NativeMath.log(x);
}

export function log1p(x: f64): f64 {
  return NativeMath.log1p(x);
}

export function log2(x: f64): f64 {
  return NativeMath.log2(x);
}

export function log10(x: f64): f64 {
  return NativeMath.log10(x);
}

export function cbrt(x: f64): f64 {
  return NativeMath.cbrt(x);
}

export function pow(a: f64, b: f64): f64 {
  return NativeMath.pow(a, b);
}

export function atan2(a: f64, b: f64): f64 {
  return NativeMath.atan2(a, b);
}

/** Φ(x), within 1e-16 or 8 ulp. */
export function normalCdf(x: f64): f64 {
  tabulateMillsRatio();
  const tail = first(mul(normalDensity(both(x)), millsRatio(both(x))));
  return x > 0 ? 1 - tail : tail;
}
