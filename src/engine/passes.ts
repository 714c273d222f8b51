// A network's outputs and derivatives on data. Arguments are trusted; results are the caller's own copies.
// Losses and derivatives are in the network's scaled units, and parameters are in the order of `flatten`.

import type { Activation } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import type { Matrix } from "../model/matrix.ts";
import { type Layer, type Network, networkOf, noScaling, outputCount, parameterCount } from "../model/network.ts";
import { type Address, type Core, withCore } from "./core.ts";
import { readMatrix, readVector, type Samples, writeNetwork, writeSamples } from "./transfer.ts";

/** Runs `job` on a core that holds the network and the data. */
export function withLoaded<Result>(
  network: Network,
  data: Samples,
  job: (core: Core, network: Address, samples: Address) => Result,
): Result {
  return withCore((core) => job(core, writeNetwork(core, network), writeSamples(core, data, network.scaling)));
}

export function checkMatrixOrder(parameters: number): void {
  checkLimit(
    "matrixOrder",
    parameters,
    "parameters in a full Hessian",
    "Take products with it instead, or its largest eigenvalues.",
  );
}

/** With the scaling undone, but not the encoding. */
export function outputsOf(network: Network, x: Matrix): Matrix {
  const columns = outputCount(network);
  checkLimit("values", x.rows * columns, "predicted numbers", "Predict fewer rows at a time.");
  const data = withLoaded(network, { x, y: null }, (core, net, samples) => {
    const out = core.newVector(x.rows * columns);
    core.predict(net, samples, out);
    return readVector(core, out, x.rows * columns);
  });
  const { scaling } = network;
  for (let k = 0; scaling && k < columns; k++) {
    const scale = scaling.outputScale[k];
    const mean = scaling.outputMean[k];
    for (let i = k; i < data.length; i += columns) data[i] = data[i] * scale + mean;
  }
  return { rows: x.rows, columns, data };
}

/** An activation's value at each of some numbers. */
export function activationOf(activation: Activation, data: Float64Array): Float64Array {
  const unit = networkOf([{ weights: [[1]], biases: null, activation }]);
  return outputsOf(unit, { rows: data.length, columns: 1, data }).data;
}

export function checkLoss(loss: number): number {
  if (!Number.isFinite(loss)) throw new InputError("The network's loss on this data overflows float64.");
  return loss;
}

export function lossOf(network: Network, data: Dataset): number {
  return withLoaded(network, data, (core, net, samples) => core.loss(net, samples));
}

export interface Gradient {
  /** The mean squared error over samples and outputs, or the mean cross-entropy. */
  readonly loss: number;
  readonly gradient: Float64Array;
}

export function gradientOf(network: Network, data: Dataset): Gradient {
  const count = parameterCount(network);
  return withLoaded(network, data, (core, net, samples) => {
    const out = core.newVector(count);
    return { loss: core.lossAndGradient(net, samples, out), gradient: readVector(core, out, count) };
  });
}

export function jacobianOf(network: Network, x: Matrix): Matrix {
  const rows = x.rows * outputCount(network);
  const columns = parameterCount(network);
  checkLimit("values", rows * (columns + 16), "numbers for a Jacobian", "Take it for fewer samples at a time.");
  return withLoaded(network, { x, y: null }, (core, net, samples) =>
    readMatrix(core, core.jacobian(net, samples), rows, columns),
  );
}

export type CurvatureKind = "hessian" | "gaussNewton";

export function curvatureOverflow(): InputError {
  return new InputError("The network's curvature on this data overflows float64.");
}

export function assembleCurvature(
  core: Core,
  kind: CurvatureKind,
  network: Address,
  samples: Address,
  packed = false,
): Address {
  const matrix = core.curvatureMatrix(network, samples, kind === "hessian", packed);
  if (!matrix) throw curvatureOverflow();
  return matrix;
}

export function curvatureOf(kind: CurvatureKind, network: Network, data: Dataset): Matrix {
  const order = parameterCount(network);
  checkMatrixOrder(order);
  return withLoaded(network, data, (core, net, samples) =>
    readMatrix(core, assembleCurvature(core, kind, net, samples, true), order, order),
  );
}

/** XᵀX/rows, with a last column of ones if `biased`. It is half the Gauss–Newton matrix of a linear unit that reads X. */
export function gramOf(x: Matrix, biased = false): Matrix {
  const weights = [Array<number>(x.columns).fill(0)];
  const reader = networkOf([{ weights, biases: biased ? [0] : null, activation: "identity" }]);
  const gram = curvatureOf("gaussNewton", reader, {
    x,
    y: { rows: x.rows, columns: 1, data: new Float64Array(x.rows) },
  });
  return { ...gram, data: gram.data.map((value) => value / 2) };
}

/** What the last of `layers` puts out, when they stand in for the network's own. */
export function signalsOf(network: Network, layers: readonly Layer[], x: Matrix): Matrix {
  const part = networkOf(layers);
  const { inputMean, inputScale } = network.scaling ?? noScaling(network);
  return outputsOf({ ...part, scaling: { ...noScaling(part), inputMean, inputScale } }, x);
}
