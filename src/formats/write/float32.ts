// The arithmetic of the generated C and GLSL, step by step, with every result rounded to float32.

import { portableMath } from "../../engine/math.ts";
import { type Activation, LEAKY_SLOPE } from "../../model/activation.ts";
import { type Arithmetic, forward } from "../../model/forward.ts";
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

function float32Arithmetic(elementary: boolean): Arithmetic<number> {
  const { exp, log } = portableMath();
  const activate = activations(elementary);
  return {
    weightedSum(weights, values, bias) {
      let total = 0;
      for (let k = 0; k < weights.length; k++) if (weights[k] !== 0) total = f(total + f(f(weights[k]) * values[k]));
      return f(total + f(bias));
    },
    divide: (value, divisor) => f(value / f(divisor)),
    activate: (activation, sum, _layer, _unit, leak) =>
      f(leak !== undefined && sum < 0 ? f(leak) * sum : activate[activation](sum)),
    indicator: (index, level) => Number(index === level),
    log: (value) => f(log(value)),
    exp: (value) => f(exp(value)),
  };
}

/** A network's outputs. The inputs are rounded too, as the caller's would be. */
export function float32Outputs(network: Network, x: Matrix, elementary = false): Matrix {
  const arithmetic = float32Arithmetic(elementary);
  const outputs = toRows(x).flatMap((row) => forward(network, arithmetic, row.map(f)));
  return { rows: x.rows, columns: outputCount(network), data: Float64Array.from(outputs) };
}
