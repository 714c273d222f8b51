// Copies between plain data and the core's memory.

import { ACTIVATIONS, LEAKY_SLOPE } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Matrix } from "../model/matrix.ts";
import { flatten, inputCount, type Network, parameterCount, type Scaling } from "../model/network.ts";
import { scaledMean } from "../model/scaling.ts";
import type { Address, Core } from "./core.ts";

/** Valid only until the next call into the core. */
export function view(core: Core, address: Address, length?: number): Float64Array {
  return new Float64Array(core.memory.buffer, address >>> 0, length);
}

export function readVector(core: Core, address: Address, length: number): Float64Array {
  return view(core, address, length).slice();
}

export function writeVector(core: Core, values: ArrayLike<number>): Address {
  const address = core.newVector(values.length);
  view(core, address, values.length).set(values);
  return address;
}

interface MatrixView {
  readonly values: Float64Array;
  readonly stride: number;
}

export function viewMatrix(core: Core, matrix: Address): MatrixView {
  return { stride: core.matrixStride(matrix), values: view(core, core.matrixValues(matrix)) };
}

/** The core's matrix cannot be used afterwards. */
export function readMatrix(core: Core, matrix: Address, rows: number, columns: number): Matrix {
  core.closeUpRows(matrix);
  return { rows, columns, data: readVector(core, core.matrixValues(matrix), rows * columns) };
}

export function writeNetwork(core: Core, network: Network): Address {
  const { layers } = network;
  const shape = core.newVector(2 * layers.length);
  const fields = new Int32Array(core.memory.buffer, shape >>> 0, 3 * layers.length);
  layers.forEach(({ weights, activation, biases }, l) => {
    fields[3 * l] = weights.length;
    fields[3 * l + 1] = ACTIVATIONS.indexOf(activation);
    fields[3 * l + 2] = biases ? 1 : 0;
  });
  const address = core.newNetwork(inputCount(network), layers.length, shape);
  layers.forEach(({ weights, leak, gains, amplitudes }, l) => {
    if (leak === undefined && !gains && !amplitudes) return;
    const [before, after] = [gains, amplitudes].map((factors) =>
      gains || amplitudes ? writeVector(core, factors ?? weights.map(() => 1)) : 0,
    );
    core.shapeUnits(address, l, leak ?? LEAKY_SLOPE, before, after);
  });
  flatten(network, view(core, core.networkParameters(address), parameterCount(network)));
  return address;
}

/** A data set, or inputs alone. */
export type Samples = Omit<Dataset, "y"> & { readonly y: Matrix | null };

/** Writes samples in scaled units, in the chunks that assembly/net/samples.ts describes. */
export function writeSamples(
  core: Core,
  { x, y, weights, labelled = false, unexplained = [] }: Samples,
  scaling: Scaling | undefined,
): Address {
  const outputs = y?.columns ?? 0;
  const floor = scaledMean(unexplained, scaling);
  const samples = core.newSamples(x.rows, x.columns, outputs, weights !== undefined, labelled, floor);
  const target = view(core, core.sampleRows(samples));
  const chunk = core.CHUNK.value as number;
  const stride = core.STRIDE.value as number;
  const rowsPerChunk = x.columns + 1 + (weights ? 2 : 1) * outputs;
  for (let start = 0, at = 0; start < x.rows; start += chunk, at += rowsPerChunk * stride) {
    const count = Math.min(chunk, x.rows - start);
    for (let k = 0; k < x.columns; k++) {
      writeRow(target, at + k * stride, x, k, start, count, scaling?.inputMean[k] ?? 0, scaling?.inputScale[k] ?? 1);
    }
    for (let k = 0; y && k < outputs; k++) {
      const row = at + (x.columns + 1 + k) * stride;
      writeRow(target, row, y, k, start, count, scaling?.outputMean[k] ?? 0, scaling?.outputScale[k] ?? 1);
      for (let n = 0; weights && n < count; n++)
        target[row + outputs * stride + n] = Math.sqrt(
          weights.data[(start + n) * weights.columns + (k % weights.columns)],
        );
    }
  }
  return samples;
}

function writeRow(
  target: Float64Array,
  at: number,
  { data, columns }: Matrix,
  column: number,
  start: number,
  count: number,
  mean: number,
  scale: number,
): void {
  for (let n = 0, from = start * columns + column; n < count; n++, from += columns)
    target[at + n] = (data[from] - mean) / scale;
}
