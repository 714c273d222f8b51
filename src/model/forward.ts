// The forward pass, over any arithmetic. Generated code, its float32 simulation and the proofs all come from here, so
// what is proven is what is printed.

import type { Activation } from "./activation.ts";
import { type ColumnEncoding, encodedColumns, LINEAR } from "./encoding.ts";
import type { Network } from "./network.ts";

export interface Arithmetic<Value> {
  /** Σ weights[k]·values[k] from the left, without the weights that are 0, and then the bias. */
  weightedSum(weights: readonly number[], values: readonly Value[], bias: number): Value;
  divide(value: Value, divisor: number): Value;
  /** `layer` and `unit` count from 0, for an arithmetic that names its values. */
  activate(activation: Activation, sum: Value, layer: number, unit: number): Value;
  /** 1 if a categorical input's `index` is `level`, and otherwise 0. */
  indicator(index: Value, level: number): Value;
  log(value: Value): Value;
  exp(value: Value): Value;
}

/** A network's outputs from its inputs, both in the user's units. A categorical input is its level's index. */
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
  for (const [l, { weights, biases, activation }] of layers.entries()) {
    const below = values;
    values = weights.map((row, unit) =>
      arithmetic.activate(activation, arithmetic.weightedSum(row, below, biases?.[unit] ?? 0), l, unit),
    );
  }
  return values.map((value, k) => {
    const column = encoding?.outputs[k] ?? LINEAR;
    const encoded = scaling ? linear(scaling.outputScale[k], value, scaling.outputMean[k]) : value;
    return column.kind === "log" ? signed(column, arithmetic.exp(encoded)) : encoded;
  });
}
