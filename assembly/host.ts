// Plain functions over the core's objects, since only functions cross to JavaScript. Objects go as addresses.

import { Cholesky } from "./linalg/cholesky";
import { diagonaliseFactor } from "./linalg/jacobi";
import { squareFactor } from "./linalg/qr";
import { Integers, Matrix, Rows, Vector } from "./math/storage";
import { copy } from "./math/vector";
import { jacobianQR } from "./net/jacobian";
import { Network } from "./net/network";
import { Products } from "./net/products";
import { Samples } from "./net/samples";
import { Adam } from "./optim/adam";
import { Lawson } from "./optim/lawson";
import { Lbfgs } from "./optim/lbfgs";
import { LevenbergMarquardt } from "./optim/levenberg-marquardt";
import { Objective } from "./optim/objective";
import { Optimizer, Settings, Stop } from "./optim/optimizer";

/** Frees everything. */
export function reset(): void {
  heap.reset();
}

export function newVector(length: i32): Vector {
  return Vector.zeros(length);
}

export function newMatrix(rows: i32, columns: i32): Matrix {
  return new Matrix(rows, columns);
}

export function matrixValues(matrix: Matrix): Vector {
  return matrix.values;
}

export function matrixStride(matrix: Matrix): i32 {
  return matrix.stride;
}

/** Removes the padding between rows, so that the host can take the values in one copy. */
export function closeUpRows(matrix: Matrix): void {
  for (let i = 1; matrix.stride > matrix.columns && i < matrix.rows; i++)
    copy(matrix.values.from(i * matrix.columns), matrix.row(i), matrix.columns);
}

/** Overwrites a symmetric matrix A with (A + shift·I)⁻¹. False if that is not positive definite. */
export function invert(matrix: Matrix, shift: f64): bool {
  const cholesky = new Cholesky(matrix.rows);
  if (!cholesky.factor(matrix, shift)) return false;
  matrix.clear();
  for (let i = 0; i < matrix.rows; i++) {
    matrix.row(i)[i] = 1;
    cholesky.solve(matrix.row(i));
  }
  return true;
}

/** Overwrites b with (A + shift·I)⁻¹b, and leaves A. False if that matrix is not positive definite. */
export function solveShifted(matrix: Matrix, shift: f64, b: Vector): bool {
  const cholesky = new Cholesky(matrix.rows);
  if (!cholesky.factor(matrix, shift)) return false;
  cholesky.solve(b);
  return true;
}

export function newSamples(
  count: i32,
  inputs: i32,
  outputs: i32,
  weighted: bool,
  classifies: bool,
  floor: f64,
): Samples {
  return new Samples(count, inputs, outputs, weighted, classifies, floor);
}

export function sampleRows(samples: Samples): Rows {
  return samples.rows;
}

export function newNetwork(inputs: i32, depth: i32, shape: Integers): Network {
  return new Network(inputs, depth, shape);
}

/** `gains` and `amplitudes` are both null, or neither is. */
export function shapeUnits(
  network: Network,
  index: i32,
  leak: f64,
  gains: Vector | null,
  amplitudes: Vector | null,
): void {
  let layer = network.first;
  while (index-- > 0) layer = layer.next!;
  layer.leak = leak;
  layer.gains = gains;
  layer.amplitudes = amplitudes;
}

export function networkParameters(network: Network): Vector {
  return network.parameters;
}

export function predict(network: Network, samples: Samples, out: Vector): void {
  network.predict(samples, out);
}

export function loss(network: Network, samples: Samples): f64 {
  return network.meanLoss(samples);
}

export function lossAndGradient(network: Network, samples: Samples, gradient: Vector): f64 {
  return network.lossAndGradient(samples, gradient);
}

/** The Gauss–Newton eigenvalues from the Jacobian, unsorted, and the eigenvectors as rows if wanted; or null. */
export function gaussNewtonEigen(network: Network, samples: Samples, values: Vector, vectors: bool): Matrix | null {
  const whole = jacobianQR(network, samples).finish(vectors);
  const factor = vectors || whole.rank == 0 ? whole : squareFactor(whole);
  return diagonaliseFactor(factor, 2 / samples.values, values) ? factor.rows : null;
}

export function matrixRows(matrix: Matrix): i32 {
  return matrix.rows;
}

export function newProducts(network: Network, samples: Samples): Products {
  return new Products(network, samples);
}

export function product(products: Products, out: Vector, vector: Vector, outer: bool, inner: bool): void {
  products.times(out, vector, outer, inner);
}

export function outerTraces(products: Products, out: Vector): void {
  products.outerTraces(out);
}

export function newSettings(
  steps: i32,
  fixedDecay: f64,
  relativeDecay: f64,
  learnsPrior: bool,
  targetLoss: f64,
  stallFraction: f64,
  patience: f64,
  damping: f64,
  learningRate: f64,
  batchSize: i32,
  seed: f64,
  relativeSteps: bool,
  sparseWidth: f64,
): Settings {
  return new Settings(
    steps,
    fixedDecay,
    relativeDecay,
    learnsPrior,
    targetLoss,
    stallFraction,
    patience,
    damping,
    learningRate,
    batchSize,
    seed,
    relativeSteps,
    sparseWidth,
  );
}

/** `kind` is a place in `METHODS` in src/engine/training.ts. */
export function newOptimizer(
  kind: i32,
  network: Network,
  samples: Samples,
  keepZeros: bool,
  settings: Settings,
): Optimizer {
  const objective = new Objective(network, samples, keepZeros);
  if (kind == 0) return new LevenbergMarquardt(objective, settings);
  if (kind == 1) return new Adam(objective, settings);
  if (kind == 2) return new Lbfgs(objective, settings);
  return new Lawson(objective, settings);
}

export function advance(optimizer: Optimizer, rounds: i32): Stop {
  return optimizer.advance(rounds);
}

export function watch(optimizer: Optimizer, check: Samples, slack: f64, rounds: i32): void {
  optimizer.watch(check, slack, rounds);
}

export function inherit(optimizer: Optimizer, earlier: Optimizer): void {
  optimizer.inherit(earlier);
}

export function stepsTaken(optimizer: Optimizer): i32 {
  return optimizer.steps;
}

export function roundsTaken(optimizer: Optimizer): i32 {
  return optimizer.rounds;
}

export function lossHistory(optimizer: Optimizer): Vector {
  return optimizer.history;
}
