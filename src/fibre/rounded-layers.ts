// A network's layers with the rounding of each weight, and their evaluation with a bound on its error.

import { decodeValue, encodeValue } from "../engine/encode.ts";
import { portableMath } from "../engine/math.ts";
import { activationOf } from "../engine/passes.ts";
import { type Activation, isReluLike } from "../model/activation.ts";
import { type ColumnEncoding, type EncodedColumn, encodedColumns } from "../model/encoding.ts";
import { type Network, noScaling } from "../model/network.ts";
import { largestMagnitude, sum } from "../model/statistics.ts";
import { columnsOf } from "./encoded.ts";
import {
  type Affine,
  exactly,
  minus,
  MOST_LOST,
  ONE_OPERATION,
  ORDINARY_NOISE,
  over,
  plus,
  type Rounded,
  stored,
  times,
} from "./rounded.ts";

export interface RoundedLayer {
  readonly rows: readonly Affine[];
  readonly activation: Activation;
}

/** The share of a weight that is noise, if it was merged from two that were a million times as large. */
const LOST_IN_WEIGHTS = 5e-11;
/** How many times its usual rounding a merge can leave in the other terms of a sum. */
const LOST_IN_SUMS = 256;

const isBounded = (activation: Activation): boolean => ["tanh", "sigmoid", "sin", "rational"].includes(activation);

/**
 * Each weight is uncertain relative to itself, and by as much as would be lost beside the other terms of its sum.
 * So 1e-17 beside 1 is zero, while 1e-12 going into a unit and 1e10 coming out of it are both real. `slack` multiplies that.
 */
export function roundedLayers({ layers }: Network, slack = 1): RoundedLayer[] {
  const loose = (value: number, floor: number): Rounded => ({ value, error: slack * stored(value, floor).error });
  const first = layers[0].weights;
  // How much each input of a layer typically varies, and how large it can be at the same time.
  let sizes = first[0].map((_, k) => 1 / Math.max(1, largestMagnitude(first.map((row) => row[k]))));
  let reaches = sizes.map(() => Infinity);
  return layers.map(({ weights, biases, activation }) => {
    const spreads: number[] = [];
    const rows = weights.map((row, i) => {
      const terms = row.map((weight, k) => Math.abs(weight) * sizes[k]);
      const largest = largestMagnitude(terms);
      spreads.push(sum(terms));
      return {
        weights: row.map((weight, k) => loose(weight, reaches[k] > 0 ? largest / reaches[k] : 0)),
        bias: loose(biases?.[i] ?? 0, spreads[i]),
      };
    });
    const offset = isReluLike(activation) || activation === "identity" ? 0 : 1;
    sizes = isBounded(activation) ? spreads.map((spread) => Math.min(1, spread)) : spreads;
    reaches = spreads.map((spread, i) => (isBounded(activation) ? 1 : spread + Math.abs(biases?.[i] ?? 0) + offset));
    return { rows, activation };
  });
}

/** `reduce` writes a sum that cancels with only its good digits. A number with very few was chosen, and is exact. */
function droppedDigits(value: number): number {
  const [digits, exponent] = Math.abs(value).toExponential().replace(".", "").split("e");
  return digits.length < 5 ? 0 : Number(`1e${Number(exponent) - digits.length + 2}`);
}

/** Merging units that cancel leaves fewer good digits than the result shows. It never writes the first layer. */
export function afterMerges(layers: readonly RoundedLayer[]): RoundedLayer[] {
  const widened = ({ value, error }: Rounded): Rounded => {
    const size = Math.abs(value);
    const lost = LOST_IN_WEIGHTS * size + ORDINARY_NOISE + droppedDigits(value);
    return { value, error: LOST_IN_SUMS * error + Math.min(MOST_LOST * size, lost) };
  };
  return layers.map(({ rows, activation }, l) => ({
    rows: l === 0 ? rows : rows.map(({ weights, bias }) => ({ weights: weights.map(widened), bias: widened(bias) })),
    activation,
  }));
}

/** Sets to 0 what is smaller than the rounding both of 1 and of its layer's largest entry. */
export function withoutSpecks(network: Network): Network {
  const layers = network.layers.map((layer) => {
    const { weights, biases } = layer;
    const { error } = stored(Math.min(1, largestMagnitude([...weights, biases ?? []].map(largestMagnitude))));
    const swept = (row: readonly number[]): number[] => row.map((entry) => (Math.abs(entry) <= error ? 0 : entry));
    return { ...layer, weights: weights.map(swept), biases: biases && swept(biases) };
  });
  return { ...network, layers };
}

/** How far the activation can move over an input's rounding, given its value there and at both ends. */
function spreadOver(activation: Activation, input: Rounded, [value, below, above]: Float64Array): number {
  const { error } = input;
  if (activation === "sin") return error;
  if (activation === "rational") {
    // Its slope is at most 1/(1 + z²) in magnitude.
    const nearest = Math.max(0, Math.abs(input.value) - error);
    return error / (1 + nearest * nearest);
  }
  // GELU and SiLU dip by less than 0.3, with a slope under 0.13; the others are monotonic.
  const dip = activation === "gelu" || activation === "silu" ? Math.min(0.3, 0.13 * error) : 0;
  return Math.max(Math.abs(value - below), Math.abs(above - value)) + dip;
}

export function activated(activation: Activation, inputs: readonly Rounded[]): readonly Rounded[] {
  if (activation === "identity" || inputs.length === 0) return inputs;
  const data = new Float64Array(3 * inputs.length);
  inputs.forEach(({ value, error }, i) => data.set([value, value - error, value + error], 3 * i));
  const results = activationOf(activation, data);
  return inputs.map((input, i) => {
    const value = results[3 * i];
    return { value, error: spreadOver(activation, input, results.subarray(3 * i, 3 * i + 3)) + stored(value).error };
  });
}

function applied({ weights, bias }: Affine, inputs: readonly Rounded[], start: number): Rounded {
  let { value, error } = bias;
  for (let k = 0; k < weights.length; k++) {
    const weight = weights[k];
    const input = inputs[start + k];
    value += weight.value * input.value;
    error += Math.abs(weight.value) * input.error + weight.error * Math.abs(input.value);
    error += ONE_OPERATION * Math.abs(value);
  }
  return { value, error };
}

function encodedInput({ source, column, level }: EncodedColumn, point: readonly number[]): Rounded {
  const x = point[source];
  if (level) return exactly(Number(x === level));
  if (column.kind === "linear") return exactly(x);
  const value = encodeValue(column, x);
  return { value, error: Number.EPSILON * Math.abs(value) };
}

function decodedOutput(column: ColumnEncoding, output: Rounded): Rounded {
  if (column.kind === "linear") return output;
  const { exp, expm1 } = portableMath();
  const value = decodeValue(column, output.value);
  const spread = exp(output.value + output.error) * -expm1(-output.error);
  return { value, error: spread + stored(value).error + Number.MIN_VALUE };
}

/** From points to the network's outputs there, point after point, in the user's units. */
export type Evaluator = (points: readonly (readonly number[])[]) => Rounded[];

export function evaluator(network: Network, layers: readonly RoundedLayer[]): Evaluator {
  const { inputMean, inputScale, outputMean, outputScale } = network.scaling ?? noScaling(network);
  const [inputColumns, outputColumns] = [encodedColumns(columnsOf(network, "inputs")), columnsOf(network, "outputs")];
  return (points) => {
    let values: readonly Rounded[] = points.flatMap((point) =>
      inputColumns.map((column, k) =>
        over(minus(encodedInput(column, point), exactly(inputMean[k])), exactly(inputScale[k])),
      ),
    );
    for (const { rows, activation } of layers) {
      const inputs = values;
      const sums = points.flatMap((_, p) => rows.map((row) => applied(row, inputs, p * row.weights.length)));
      values = activated(activation, sums);
    }
    return values.map((value, i) => {
      const k = i % outputMean.length;
      return decodedOutput(outputColumns[k], plus(times(value, exactly(outputScale[k])), stored(outputMean[k])));
    });
  };
}
