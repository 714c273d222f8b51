// Each activation as the steps that compute it, over any arithmetic. Generated code prints these steps, its simulation
// runs them, and its proof bounds their rounding.

import { type Activation, LEAKY_SLOPE } from "./activation.ts";

export type LibraryFunction = "exp" | "expm1" | "log" | "log1p" | "tanh" | "sin" | "erfc";

export interface Operations<Value> {
  constant(value: number): Value;
  negated(a: Value): Value;
  plus(a: Value, b: Value): Value;
  times(a: Value, b: Value): Value;
  over(a: Value, b: Value): Value;
  call(name: LibraryFunction, a: Value): Value;
  /** z < threshold ? below(z) : otherwise(z) */
  split(z: Value, threshold: number, below: (z: Value) => Value, otherwise: (z: Value) => Value): Value;
}

type Unit = <Value>(operations: Operations<Value>, z: Value, leak?: number) => Value;

const same = <Value>(z: Value): Value => z;

/** Below this the sigmoid is exp(z) to 35 digits, and soon after exp(−z) overflows. */
const SIGMOID_TAIL = -80;

const sigmoid: Unit = (o, z) =>
  o.split(
    z,
    SIGMOID_TAIL,
    (low) => o.call("exp", low),
    (rest) => o.over(o.constant(1), o.plus(o.constant(1), o.call("exp", o.negated(rest)))),
  );

export const UNITS: Record<Activation, Unit> = {
  identity: (_, z) => z,
  tanh: (o, z) => o.call("tanh", z),
  sigmoid,
  relu: (o, z) => o.split(z, 0, () => o.constant(0), same),
  "leaky-relu": (o, z, leak = LEAKY_SLOPE) => o.split(z, 0, (low) => o.times(o.constant(leak), low), same),
  elu: (o, z) => o.split(z, 0, (low) => o.call("expm1", low), same),
  softplus: (o, z) =>
    o.split(
      z,
      0,
      (low) => o.call("log1p", o.call("exp", low)),
      (high) => o.plus(high, o.call("log1p", o.call("exp", o.negated(high)))),
    ),
  gelu: (o, z) => o.times(o.times(o.constant(0.5), z), o.call("erfc", o.times(o.constant(-Math.SQRT1_2), z))),
  silu: (o, z) => o.times(z, sigmoid(o, z)),
  sin: (o, z) => o.call("sin", z),
  rational: (o, z) => o.over(z, o.plus(o.constant(1), o.times(z, z))),
};

/** Each value is the list of the library functions that went into it. */
const CALLS: Operations<readonly LibraryFunction[]> = {
  constant: () => [],
  negated: same,
  plus: (a, b) => [...a, ...b],
  times: (a, b) => [...a, ...b],
  over: (a, b) => [...a, ...b],
  call: (name, a) => [...a, name],
  split: (z, _, below, otherwise) => [...below(z), ...otherwise(z)],
};

export function callsOf(activation: Activation): readonly LibraryFunction[] {
  return UNITS[activation](CALLS, []);
}

/** The default units for float32: they need no maths library. */
export const ARITHMETIC_UNITS: readonly Activation[] = ["rational", "relu"];

/** About how long each step takes, in additions. */
const TIME: Operations<number> = {
  constant: () => 0,
  negated: same,
  plus: (a, b) => a + b + 1,
  times: (a, b) => a + b + 1,
  over: (a, b) => a + b + 4,
  call: (_, a) => a + 40,
  split: (z, __, below, otherwise) => 1 + Math.max(below(z), otherwise(z)),
};

export function timeOf(activation: Activation): number {
  return UNITS[activation](TIME, 0);
}
