// Each activation gives its value, slope and curvature at z. At a kink the conventions are PyTorch's.
// To add one, write its class, then list it in `sweepOf`.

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

/** As `sweepOf` numbers them. */
export type Activation = i32;
export const IDENTITY: Activation = 0;
const GELU: Activation = 7;

let currentLeak: f64 = 0;

/** Stores the value at `at`, and each wanted derivative `gap` further on. Unwanted ones are never computed. */
@inline function emit(at: Vector, gap: i32, order: i32, value: v128, slope: v128, curvature: v128): void {
  at.setPair(0, value);
  if (order >= 1) at.setPair(gap, slope);
  if (order >= 2) at.setPair(2 * gap, curvature);
}


@final @unmanaged class Identity {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    emit(at, gap, order, z, both(1), both(0));
  }
}


@final @unmanaged class Tanh {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const t = tanh(z);
    const slope = sub(both(1), mul(t, t));
    emit(at, gap, order, t, slope, mul(mul(both(-2), t), slope));
  }
}


@final @unmanaged class Sigmoid {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const s = logistic(z);
    const rest = sub(both(1), s);
    const slope = mul(s, rest);
    emit(at, gap, order, s, slope, mul(slope, sub(rest, s)));
  }
}


@final @unmanaged class Relu {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    emit(at, gap, order, f64x2.pmax(z, both(0)), v128.and(f64x2.gt(z, both(0)), both(1)), both(0));
  }
}


@final @unmanaged class LeakyRelu {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const slope = ifPositive(z, both(1), both(currentLeak));
    emit(at, gap, order, mul(z, slope), slope, both(0));
  }
}


@final @unmanaged class Elu {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const negative = f64x2.lt(z, both(0));
    const below = expm1OfNegative(f64x2.pmin(z, both(0)));
    const slope = add(below, both(1));
    emit(at, gap, order, choose(negative, below, z), slope, v128.and(negative, slope));
  }
}


@final @unmanaged class Softplus {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const decay = expOfNegative(f64x2.neg(f64x2.abs(z)));
    const larger = div(both(1), add(both(1), decay));
    const smaller = mul(decay, larger);
    const value = add(f64x2.pmax(z, both(0)), log1pOfFraction(decay));
    emit(at, gap, order, value, ifPositive(z, larger, smaller), mul(larger, smaller));
  }
}


@final @unmanaged class Gelu {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const density = normalDensity(z);
    const tail = mul(density, millsRatio(z));
    const cumulative = ifPositive(z, sub(both(1), tail), tail);
    const lean = mul(z, density);
    emit(at, gap, order, mul(z, cumulative), add(cumulative, lean), sub(add(density, density), mul(z, lean)));
  }
}


@final @unmanaged class Silu {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const s = logistic(z);
    const rest = sub(both(1), s);
    const bell = mul(s, rest);
    emit(at, gap, order, mul(z, s), addProduct(s, z, bell), mul(bell, addProduct(both(2), z, sub(rest, s))));
  }
}


@final @unmanaged class Sin {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    const sine = sinusoid(z, false);
    emit(at, gap, order, sine, order >= 1 ? sinusoid(z, true) : sine, f64x2.neg(sine));
  }
}


@final @unmanaged class Rational {

  @inline evaluate(z: v128, at: Vector, gap: i32, order: i32): void {
    // With r = 1/(1 + z²), the value is zr, the slope r(2r − 1), and the curvature 2zr²(1 − 4r).
    const r = div(both(1), addProduct(both(1), z, z));
    const value = mul(z, r);
    emit(at, gap, order, value, mul(r, sub(add(r, r), both(1))), mul(mul(value, r), addProduct(both(2), both(-8), r)));
  }
}

type Sweep = (rows: Rows, count: i32, width: i32, gap: i32, order: i32) => void;

/** The compiler makes a copy of this loop for each activation, with its constants held in registers. */
function sweep<Unit>(): Sweep {
  return (rows: Rows, count: i32, width: i32, gap: i32, order: i32): void => {
    const unit = changetype<Unit>(0);
    const last = rows.from(count);
    do {
      let at = rows.row(0);
      const end = at.from(width);
      do {
        unit.evaluate(at.pair(0), at, gap, order);
        at = at.from(2);
      } while (at != end);
      rows = rows.from(1);
    } while (rows != last);
  };
}

/** In the order of `ACTIVATIONS` in src/model/activation.ts. */
function sweepOf(kind: Activation): Sweep {
  if (kind == IDENTITY) return sweep<Identity>();
  if (kind == 1) return sweep<Tanh>();
  if (kind == 2) return sweep<Sigmoid>();
  if (kind == 3) return sweep<Relu>();
  if (kind == 4) return sweep<LeakyRelu>();
  if (kind == 5) return sweep<Elu>();
  if (kind == 6) return sweep<Softplus>();
  if (kind == GELU) return sweep<Gelu>();
  if (kind == 8) return sweep<Silu>();
  if (kind == 9) return sweep<Sin>();
  return sweep<Rational>();
}

/**
 * Overwrites `count` rows of pre-activations with their values. For `order` 1 and 2, the slopes go
 * `rowGap` rows further on; for 2, the curvatures go as far again. `leak` is a leaky ReLU's slope below 0.
 */
export function activate(
  kind: Activation,
  rows: Rows,
  count: i32,
  width: i32,
  rowGap: i32,
  order: i32,
  leak: f64,
): void {
  currentLeak = leak;
  if (kind == GELU) tabulateMillsRatio();
  sweepOf(kind)(rows, count, width, rowGap * STRIDE, order);
}
