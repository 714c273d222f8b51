import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { checkMatrix, firstNonFinite, type Matrix } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { type Address, type Core, withCore } from "./core.ts";
import { assembleCurvature, checkMatrixOrder, type CurvatureKind, curvatureOverflow, withLoaded } from "./passes.ts";
import { readMatrix, readVector, view, viewMatrix } from "./transfer.ts";

export interface Eigensystem {
  /** In descending order. */
  readonly values: Float64Array;
  /** Column k is the unit eigenvector of `values[k]`, with its largest entry positive. */
  readonly vectors: Matrix;
}

function checkSolved(solved: number, values: Float64Array): void {
  if (firstNonFinite(values) >= 0) throw new InputError("The eigenvalues are too large for float64.");
  if (!solved) throw new Error("The eigenvalue iteration did not converge.");
}

function descending(values: Float64Array): Float64Array {
  return values.sort().reverse();
}

function solveValues(core: Core, matrix: Address, order: number): Float64Array {
  const out = core.newVector(order);
  const solved = core.symmetricEigenvalues(matrix, out);
  const values = readVector(core, out, order);
  checkSolved(solved, values);
  return descending(values);
}

/** Writes a vector as a column of a square matrix, with its largest entry positive. */
function copyOriented(matrix: Float64Array, column: number, source: Float64Array, start: number, order: number): void {
  let highest = 0;
  let lowest = 0;
  for (let i = start; i < start + order; i++) {
    if (source[i] > highest) highest = source[i];
    if (source[i] < lowest) lowest = source[i];
  }
  const sign = highest >= -lowest ? 1 : -1;
  for (let i = 0; i < order; i++) matrix[i * order + column] = sign * source[start + i] + 0;
}

/** Sorts the core's eigenvalues, and turns its rows into columns. */
function readEigensystem(core: Core, rows: Address, out: Address, order: number): Eigensystem {
  const unsorted = view(core, out, order);
  checkSolved(rows, unsorted);
  const { values: source, stride } = viewMatrix(core, rows);
  const ranks = Array.from(unsorted.keys()).sort((a, b) => unsorted[b] - unsorted[a]);
  const data = new Float64Array(order * order);
  for (let k = 0; k < order; k++) copyOriented(data, k, source, ranks[k] * stride, order);
  return { values: descending(unsorted.slice()), vectors: { rows: order, columns: order, data } };
}

function solveSystem(core: Core, matrix: Address, order: number): Eigensystem {
  const out = core.newVector(order);
  return readEigensystem(core, core.jacobiEigen(matrix, out), out, order);
}

function writeMatrix(core: Core, { rows, data }: Matrix): Address {
  checkLimit("matrixOrder", rows, "rows in a matrix to diagonalise", "Use a smaller one.");
  const matrix = core.newMatrix(rows, rows);
  const { values, stride } = viewMatrix(core, matrix);
  for (let i = 0; i < rows; i++) values.set(data.subarray(i * rows, (i + 1) * rows), i * stride);
  if (!core.allFinite(matrix)) checkMatrix({ rows, columns: rows, data }, "The matrix");
  const fault = core.firstAsymmetry(matrix);
  if (fault < 0) return matrix;
  const [i, j] = [Math.floor(fault / rows), fault % rows];
  throw new InputError(
    `The matrix is not symmetric: row ${i + 1}, column ${j + 1} is ${data[fault]}, but row ${j + 1}, column ${i + 1} is ${data[j * rows + i]}.`,
  );
}

/** By Jacobi's method. The matrix must be symmetric up to rounding. */
export function eigensystemOf(matrix: Matrix): Eigensystem {
  return withCore((core) => solveSystem(core, writeMatrix(core, matrix), matrix.rows));
}

/** By tridiagonal QL. The matrix must be symmetric up to rounding. */
export function eigenvaluesOf(matrix: Matrix): Float64Array {
  return withCore((core) => solveValues(core, writeMatrix(core, matrix), matrix.rows));
}

/** Relative to the trace. It outweighs the rounding in a semidefinite matrix. */
const LEAST_RIDGE = 1e-11;

/** (A + ridge·I)⁻¹ for a positive semidefinite A, with the ridge raised if rounding needs it. */
export function inverseOf(matrix: Matrix, ridge = 0): Matrix {
  const { rows, data } = matrix;
  let trace = 1e-100;
  for (let i = 0; i < rows; i++) trace += data[i * rows + i];
  return withCore((core) => {
    const address = writeMatrix(core, matrix);
    if (!core.invert(address, Math.max(ridge, LEAST_RIDGE * trace))) throw new Error("The matrix is not semidefinite.");
    return readMatrix(core, address, rows, rows);
  });
}

/** Assembles the matrix and takes its eigenvalues, without copying it out. Its `diagonal` is written, if one is given. */
export function curvatureEigenvalues(
  kind: CurvatureKind,
  network: Network,
  data: Dataset,
  diagonal?: Float64Array,
): Float64Array {
  const order = parameterCount(network);
  checkMatrixOrder(order);
  return withLoaded(network, data, (core, net, samples) => {
    const matrix = assembleCurvature(core, kind, net, samples);
    if (diagonal) {
      const { values, stride } = viewMatrix(core, matrix);
      for (let p = 0; p < order; p++) diagonal[p] = values[p * (stride + 1)];
    }
    return solveValues(core, matrix, order);
  });
}

/** Newton's decrement: the share of the loss that a full step would remove if the network were linear in its parameters. */
function decrementFrom(core: Core, net: Address, samples: Address, gaussNewton: Address, order: number): number {
  const step = core.newVector(order);
  const loss = core.lossAndGradient(net, samples, step);
  const gradient = readVector(core, step, order);
  const { values, stride } = viewMatrix(core, gaussNewton);
  const trace = sum(gradient.map((_, p) => values[p * (stride + 1)]));
  if (!(loss > 0 && trace > 0)) return 0;
  // The least shift that outweighs the matrix's rounding. A larger one would hide the long flat valleys.
  for (let shift = 4 * Number.EPSILON * trace; shift < Infinity && !core.solveShifted(gaussNewton, shift, step);)
    shift *= 8;
  const gain = sum(readVector(core, step, order).map((value, p) => value * gradient[p])) / 2;
  return Math.min(1, Math.max(0, gain / loss));
}

export function decrementOf(network: Network, data: Dataset): number {
  return withLoaded(network, data, (core, net, samples) =>
    decrementFrom(core, net, samples, assembleCurvature(core, "gaussNewton", net, samples), parameterCount(network)),
  );
}

/** Both from one assembly. */
export function gaussNewtonWithDecrement(
  network: Network,
  data: Dataset,
): { eigenvalues: Float64Array; decrement: number } {
  const order = parameterCount(network);
  return withLoaded(network, data, (core, net, samples) => {
    const matrix = assembleCurvature(core, "gaussNewton", net, samples);
    return {
      decrement: decrementFrom(core, net, samples, matrix, order),
      eigenvalues: solveValues(core, matrix, order),
    };
  });
}

/** The Gauss–Newton eigenvalues from JJᵀ: one for each value of the data, which must be the fewer. The rest are 0. */
export function gramEigenvalues(network: Network, data: Dataset): Float64Array {
  return withLoaded(network, data, (core, net, samples) => {
    const matrix = core.gaussNewtonGram(net, samples);
    if (!core.allFinite(matrix)) throw curvatureOverflow();
    return solveValues(core, matrix, core.matrixRows(matrix)).slice(0, data.y.data.length);
  });
}

function fromJacobian<Result>(
  network: Network,
  data: Dataset,
  vectors: boolean,
  read: (core: Core, rows: Address, out: Address, order: number) => Result,
): Result {
  const order = parameterCount(network);
  checkMatrixOrder(order);
  return withLoaded(network, data, (core, net, samples) => {
    const out = core.newVector(order);
    return read(core, core.gaussNewtonEigen(net, samples, out, vectors), out, order);
  });
}

/** From the Jacobian, by pivoted QR and one-sided Jacobi, which resolves twice the decades that JᵀJ holds. */
export function gaussNewtonEigenvalues(network: Network, data: Dataset): Float64Array {
  return fromJacobian(network, data, false, (core, rows, out, order) => {
    const values = readVector(core, out, order);
    checkSolved(rows, values);
    return descending(values);
  });
}

/** As `gaussNewtonEigenvalues`, with the vectors. */
export function gaussNewtonEigensystem(network: Network, data: Dataset): Eigensystem {
  return fromJacobian(network, data, true, readEigensystem);
}
