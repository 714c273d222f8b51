// Each activation gives its value, slope and curvature at z. At a kink the conventions are PyTorch's.
// To add one, write its function, then list it in `Activation`, `evaluate` and `activate`.

import {
  expm1OfNegative,
  expOfNegative,
  ifPositive,
  log1pOfFraction,
  logistic,
  millsRatio,
  normalDensity,
  sinusoid,
  tabulateMillsRatio,
  tanh,
} from "./elementary";
import { add, addProduct, both, choose, div, mul, sub } from "./lanes";
import { Rows, STRIDE, Vector } from "./storage";

/** In the order of `ACTIVATIONS` in src/model/activation.ts. */
export enum Activation {
  Identity,
  Tanh,
  Sigmoid,
  Relu,
  LeakyRelu,
  Elu,
  Softplus,
  Gelu,
  Silu,
  Sin,
}

/** Stores the value at `at`, and each wanted derivative `gap` further on. Unwanted ones are never computed. */
@inline function emit(at: Vector, gap: i32, order: i32, value: v128, slope: v128, curvature: v128): void {
  at.setPair(0, value);
  if (order >= 1) at.setPair(gap, slope);
  if (order >= 2) at.setPair(2 * gap, curvature);
}


@inline function tanhUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const t = tanh(z);
  const slope = sub(both(1), mul(t, t));
  emit(at, gap, order, t, slope, mul(mul(both(-2), t), slope));
}


@inline function sigmoidUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const s = logistic(z);
  const rest = sub(both(1), s);
  const slope = mul(s, rest);
  emit(at, gap, order, s, slope, mul(slope, sub(rest, s)));
}


@inline function reluUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  emit(at, gap, order, f64x2.pmax(z, both(0)), v128.and(f64x2.gt(z, both(0)), both(1)), both(0));
}


@inline function leakyReluUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const slope = ifPositive(z, both(1), both(0.01));
  emit(at, gap, order, mul(z, slope), slope, both(0));
}


@inline function eluUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const negative = f64x2.lt(z, both(0));
  const below = expm1OfNegative(f64x2.pmin(z, both(0)));
  const slope = add(below, both(1));
  emit(at, gap, order, choose(negative, below, z), slope, v128.and(negative, slope));
}


@inline function softplusUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const decay = expOfNegative(f64x2.neg(f64x2.abs(z)));
  const larger = div(both(1), add(both(1), decay));
  const smaller = mul(decay, larger);
  const value = add(f64x2.pmax(z, both(0)), log1pOfFraction(decay));
  emit(at, gap, order, value, ifPositive(z, larger, smaller), mul(larger, smaller));
}


@inline function geluUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const density = normalDensity(z);
  const tail = mul(density, millsRatio(z));
  const cumulative = ifPositive(z, sub(both(1), tail), tail);
  const lean = mul(z, density);
  emit(at, gap, order, mul(z, cumulative), add(cumulative, lean), sub(add(density, density), mul(z, lean)));
}


@inline function siluUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const s = logistic(z);
  const rest = sub(both(1), s);
  const bell = mul(s, rest);
  emit(at, gap, order, mul(z, s), addProduct(s, z, bell), mul(bell, addProduct(both(2), z, sub(rest, s))));
}


@inline function sinUnit(z: v128, at: Vector, gap: i32, order: i32): void {
  const sine = sinusoid(z, false);
  emit(at, gap, order, sine, order >= 1 ? sinusoid(z, true) : sine, f64x2.neg(sine));
}


@inline function evaluate(kind: Activation, z: v128, at: Vector, gap: i32, order: i32): void {
  if (kind == Activation.Identity) emit(at, gap, order, z, both(1), both(0));
  else if (kind == Activation.Tanh) tanhUnit(z, at, gap, order);
  else if (kind == Activation.Sigmoid) sigmoidUnit(z, at, gap, order);
  else if (kind == Activation.Relu) reluUnit(z, at, gap, order);
  else if (kind == Activation.LeakyRelu) leakyReluUnit(z, at, gap, order);
  else if (kind == Activation.Elu) eluUnit(z, at, gap, order);
  else if (kind == Activation.Softplus) softplusUnit(z, at, gap, order);
  else if (kind == Activation.Gelu) geluUnit(z, at, gap, order);
  else if (kind == Activation.Silu) siluUnit(z, at, gap, order);
  else sinUnit(z, at, gap, order);
}

/** Inlined with a constant `kind`, so that the compiler drops the other branches from the loop. */
@inline function sweep(kind: Activation, rows: Rows, count: i32, width: i32, gap: i32, order: i32): void {
  for (let unit = 0; unit < count; unit++) {
    const end = rows.row(unit).from(width);
    for (let at = rows.row(unit); at != end; at = at.from(2)) evaluate(kind, at.pair(0), at, gap, order);
  }
}

/**
 * Overwrites `count` rows of pre-activations with their values. For `order` 1 and 2, the slopes go
 * `rowGap` rows further on; for 2, the curvatures go as far again.
 */
export function activate(kind: Activation, rows: Rows, count: i32, width: i32, rowGap: i32, order: i32): void {
  const gap = rowGap * STRIDE;
  if (kind == Activation.Gelu) tabulateMillsRatio();
  if (kind == Activation.Identity) sweep(Activation.Identity, rows, count, width, gap, order);
  else if (kind == Activation.Tanh) sweep(Activation.Tanh, rows, count, width, gap, order);
  else if (kind == Activation.Sigmoid) sweep(Activation.Sigmoid, rows, count, width, gap, order);
  else if (kind == Activation.Relu) sweep(Activation.Relu, rows, count, width, gap, order);
  else if (kind == Activation.LeakyRelu) sweep(Activation.LeakyRelu, rows, count, width, gap, order);
  else if (kind == Activation.Elu) sweep(Activation.Elu, rows, count, width, gap, order);
  else if (kind == Activation.Softplus) sweep(Activation.Softplus, rows, count, width, gap, order);
  else if (kind == Activation.Gelu) sweep(Activation.Gelu, rows, count, width, gap, order);
  else if (kind == Activation.Silu) sweep(Activation.Silu, rows, count, width, gap, order);
  else sweep(Activation.Sin, rows, count, width, gap, order);
}
