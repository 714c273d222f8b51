// The arithmetic of the generated C and GLSL, step by step, with every result rounded to float32.

import { portableMath } from "../../engine/math.ts";
import { type Activation, LEAKY_SLOPE } from "../../model/activation.ts";
import { type Matrix, toRows } from "../../model/matrix.ts";
import { type Network, outputCount } from "../../model/network.ts";

const { abs, fround: f, max } = Math;

/** Half of erfc(|z|/√2) is about t·polynomial(t)·exp(−z²/2) at t = 1/(1 + slope·|z|): Abramowitz and Stegun, 7.1.26. */
export const NORMAL_TAIL = {
  slope: 0.3275911 * Math.SQRT1_2,
  descending: [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].map((value) => value / 2),
};

function activations(elementary: boolean): Record<Activation, (z: number) => number> {
  const { exp, expm1, log, log1p, normalCdf, sin, tanh } = portableMath();
  const erf = (z: number): number => 2 * normalCdf(z * Math.SQRT2) - 1;
  const decay = (z: number): number => f(exp(-abs(z)));
  const sigmoid = (z: number): number => f((z < 0 ? decay(z) : 1) / f(1 + decay(z)));
  const tail = (z: number): number => {
    const t = f(1 / f(1 + f(f(NORMAL_TAIL.slope) * abs(z))));
    return f(NORMAL_TAIL.descending.reduce((total, term) => f(f(total + f(term)) * t), 0) * f(exp(f(-0.5 * z * z))));
  };
  return {
    identity: (z) => z,
    tanh,
    sigmoid,
    relu: (z) => max(z, 0),
    "leaky-relu": (z) => (z > 0 ? z : f(LEAKY_SLOPE) * z),
    elu: (z) => (z > 0 ? z : elementary ? decay(z) - 1 : expm1(z)),
    softplus: (z) => max(z, 0) + f(elementary ? log(f(1 + decay(z))) : log1p(decay(z))),
    gelu: (z) => (elementary ? max(z, 0) - f(abs(z) * tail(z)) : 0.5 * z * f(1 + f(erf(f(z * f(Math.SQRT1_2)))))),
    silu: (z) => z * sigmoid(z),
    sin,
    rational: (z) => z / f(1 + f(z * z)),
  };
}

/** A plain network's outputs. The inputs are rounded too, as the caller's would be. */
export function float32Outputs(network: Network, x: Matrix, elementary = false): Matrix {
  const activate = activations(elementary);
  const outputs = toRows(x).flatMap((row) =>
    network.layers.reduce(
      (values, { weights, biases, activation }) =>
        weights.map((unit, i) => {
          let total = 0;
          for (let k = 0; k < unit.length; k++) if (unit[k] !== 0) total = f(total + f(unit[k] * values[k]));
          return f(activate[activation](f(total + (biases?.[i] ?? 0))));
        }),
      row.map(f),
    ),
  );
  return { rows: x.rows, columns: outputCount(network), data: Float64Array.from(outputs) };
}
