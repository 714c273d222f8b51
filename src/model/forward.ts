// The forward pass, over any arithmetic. Generated code, its float32 simulation and the proofs all come from here, so
// what is proven is what is printed.

import type { Activation } from "./activation.ts";
import { type ColumnEncoding, encodedColumns, hasLogScale, LINEAR, type Link } from "./encoding.ts";
import type { Network } from "./network.ts";
import { callsOf, type LibraryFunction } from "./units.ts";

export interface Arithmetic<Value> {
  /** Σ weights[k]·values[k] from the left, without the weights that are 0, and then the bias. */
  weightedSum(weights: readonly number[], values: readonly Value[], bias: number): Value;
  divide(value: Value, divisor: number): Value;
  /** `layer` and `unit` count from 0, for an arithmetic that names its values. `leak` is as in `Layer`. */
  activate(activation: Activation, sum: Value, layer: number, unit: number, leak?: number): Value;
  /** 1 if a categorical input's `index` is `level`, and otherwise 0. */
  indicator(index: Value, level: number): Value;
  log(value: Value): Value;
  exp(value: Value): Value;
}

/** The log of a sum of exponentials is built up by softplus, one logit at a time, so nothing overflows. */
function linked<Value>(
  { kind }: Link,
  arithmetic: Arithmetic<Value>,
  logits: readonly Value[],
  layer: number,
): Value[] {
  if (kind === "sigmoid") return [arithmetic.activate("sigmoid", logits[0], layer, 0)];
  let [total] = logits;
  for (let k = 1; k < logits.length; k++) {
    const rise = arithmetic.activate("softplus", arithmetic.weightedSum([1, -1], [logits[k], total], 0), layer, k - 1);
    total = arithmetic.activate("identity", arithmetic.weightedSum([1, 1], [total, rise], 0), layer + 1, k - 1);
  }
  // Rounding can leave the total under a logit, and a probability must not pass 1.
  const logarithms = logits.map((logit, k) => {
    const shortfall = arithmetic.activate("relu", arithmetic.weightedSum([1, -1], [total, logit], 0), layer + 2, k);
    return arithmetic.weightedSum([-1], [shortfall], 0);
  });
  return kind === "softmax" ? logarithms.map((value) => arithmetic.exp(value)) : logarithms;
}

/** The outputs of a network without constant factors, from its inputs, both in the user's units. A categorical input is its level's index. */
export function forward<Value>(network: Network, arithmetic: Arithmetic<Value>, inputs: readonly Value[]): Value[] {
  const { layers, scaling, encoding } = network;
  const linear = (factor: number, value: Value, offset: number): Value =>
    arithmetic.weightedSum([factor], [value], offset);
  const signed = (column: ColumnEncoding, value: Value): Value =>
    column.kind === "log" && column.negative ? linear(-1, value, 0) : value;
  let values = encodedColumns(encoding?.inputs ?? inputs.map(() => LINEAR)).map(({ source, column, level }, k) => {
    const input = level ? arithmetic.indicator(inputs[source], level) : inputs[source];
    const encoded = column.kind === "log" ? arithmetic.log(signed(column, input)) : input;
    return scaling ? arithmetic.divide(linear(1, encoded, -scaling.inputMean[k]), scaling.inputScale[k]) : encoded;
  });
  for (const [l, { weights, biases, activation, leak }] of layers.entries()) {
    const below = values;
    values = weights.map((row, unit) =>
      arithmetic.activate(activation, arithmetic.weightedSum(row, below, biases?.[unit] ?? 0), l, unit, leak),
    );
  }
  if (encoding?.link) return linked(encoding.link, arithmetic, values, layers.length);
  return values.map((value, k) => {
    const column = encoding?.outputs[k] ?? LINEAR;
    const encoded = scaling ? linear(scaling.outputScale[k], value, scaling.outputMean[k]) : value;
    return column.kind === "log" ? signed(column, arithmetic.exp(encoded)) : encoded;
  });
}

/** The library functions that computing a network takes, and the activations that are built on them. */
export function libraryUse({ layers, encoding }: Network): { functions: LibraryFunction[]; activations: Activation[] } {
  const { inputs, outputs, link } = encoding ?? {};
  const linking: Activation[] = link ? [link.kind === "sigmoid" ? "sigmoid" : "softplus"] : [];
  const activations = [...new Set([...layers.map(({ activation }) => activation), ...linking])];
  const functions = new Set(activations.flatMap(callsOf));
  if (hasLogScale(inputs)) functions.add("log");
  if (hasLogScale(outputs)) functions.add("exp");
  return { functions: [...functions], activations: activations.filter((activation) => callsOf(activation).length > 0) };
}
