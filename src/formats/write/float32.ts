// Generated code's arithmetic, with every result rounded to float32. Its library functions are the best that there can be.

import { portableMath } from "../../engine/math.ts";
import { type Arithmetic, forward } from "../../model/forward.ts";
import { type Matrix, toRows } from "../../model/matrix.ts";
import { outputCount } from "../../model/network.ts";
import { type Operations, UNITS } from "../../model/units.ts";
import { networkOn, segmentAt } from "../../spline/segments.ts";
import type { Code } from "./format.ts";

const f = Math.fround;

const OPERATIONS: Operations<number> = {
  constant: f,
  negated: (a) => -a,
  plus: (a, b) => f(a + b),
  times: (a, b) => f(a * b),
  over: (a, b) => f(a / b),
  call: (name, a) => f(portableMath()[name](a)),
  split: (z, threshold, below, otherwise) => (z < threshold ? below(z) : otherwise(z)),
};

const FLOAT32: Arithmetic<number> = {
  weightedSum(weights, values, bias) {
    let total = 0;
    for (let k = 0; k < weights.length; k++) if (weights[k] !== 0) total = f(total + f(weights[k] * values[k]));
    return f(total + bias);
  },
  divide: (value, divisor) => f(value / f(divisor)),
  activate: (activation, sum, _layer, _unit, leak) => UNITS[activation](OPERATIONS, sum, leak),
  indicator: (index, level) => Number(index === level),
  log: (value) => OPERATIONS.call("log", value),
  exp: (value) => OPERATIONS.call("exp", value),
};

/** The inputs are rounded too, as the caller's would be. */
export function float32Outputs({ network, segments }: Code, x: Matrix): Matrix {
  const outputs = toRows(x).flatMap((row) =>
    forward(segments ? networkOn(segmentAt(segments, f(row[0]))) : network, FLOAT32, row.map(f)),
  );
  return { rows: x.rows, columns: outputCount(network), data: Float64Array.from(outputs) };
}
