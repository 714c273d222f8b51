// The low-level calls: synchronous, with no set-up. They check what they are given, and return their own copies.

import { type Eigensystem, eigensystemOf, eigenvaluesOf } from "../engine/eigen.ts";
import { checkLoss, curvatureOf, type Gradient, gradientOf, jacobianOf, outputsOf } from "../engine/passes.ts";
import { type Dataset, type DatasetLike, toDataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { firstNonFinite, isMatrix, type Matrix, type MatrixLike, toMatrix, toRows } from "../model/matrix.ts";
import { inputCount, type Network } from "../model/network.ts";
import { checkColumns, checkMatches, checkNetwork } from "../model/parse-network.ts";

function checkedData(network: Network, data: DatasetLike): [Network, Dataset] {
  const pair: [Network, Dataset] = [checkNetwork(network), toDataset(data)];
  checkMatches(...pair);
  return pair;
}

function checkedInputs(network: Network, x: MatrixLike): [Network, Matrix] {
  const pair: [Network, Matrix] = [checkNetwork(network), toMatrix(x, "x")];
  checkColumns("input", inputCount(pair[0]), pair[1].columns);
  return pair;
}

/** The network's outputs in the user's units, a row per sample: a `Matrix` for a `Matrix`, and otherwise arrays. */
export function predict(network: Network, x: Matrix): Matrix;
export function predict(network: Network, x: Exclude<MatrixLike, Matrix>): number[][];
export function predict(network: Network, x: MatrixLike): Matrix | number[][] {
  const outputs = outputsOf(...checkedInputs(network, x));
  const bad = firstNonFinite(outputs.data);
  if (bad >= 0)
    throw new InputError(
      `The network overflows float64 on row ${Math.floor(bad / outputs.columns) + 1} of its inputs.`,
    );
  return isMatrix(x) ? outputs : toRows(outputs);
}

/** The mean squared error, in the network's scaled units, and its gradient in the flat order of the parameters. */
export function gradient(network: Network, data: DatasetLike): Gradient {
  const result = gradientOf(...checkedData(network, data));
  checkLoss(result.loss);
  return result;
}

/** Row n·outputs + k holds the derivatives of scaled output k at sample n. */
export function jacobian(network: Network, x: MatrixLike): Matrix {
  return jacobianOf(...checkedInputs(network, x));
}

/** The exact Hessian of the mean squared error. As in PyTorch, kinks add no curvature. */
export function hessian(network: Network, data: DatasetLike): Matrix {
  return curvatureOf("hessian", ...checkedData(network, data));
}

/** 2JᵀJ / (samples × outputs): the Hessian without the terms that the residuals multiply. */
export function gaussNewton(network: Network, data: DatasetLike): Matrix {
  return curvatureOf("gaussNewton", ...checkedData(network, data));
}

function square(values: MatrixLike): Matrix {
  // The core checks the entries, much faster than JavaScript can.
  const wellFormed =
    isMatrix(values) &&
    values.data instanceof Float64Array &&
    values.rows > 0 &&
    values.data.length === values.rows * values.columns;
  const matrix = wellFormed && Number.isInteger(values.rows) ? values : toMatrix(values, "The matrix");
  if (matrix.rows !== matrix.columns)
    throw new InputError(`The matrix must be square, not ${matrix.rows} by ${matrix.columns}.`);
  return matrix;
}

/** A symmetric matrix's eigenvalues and eigenvectors, by Jacobi's method, which keeps small eigenvalues accurate. */
export function eigen(matrix: MatrixLike): Eigensystem {
  return eigensystemOf(square(matrix));
}

/** A symmetric matrix's eigenvalues in descending order, as fast as possible, each right to rounding in the largest. */
export function eigenvalues(matrix: MatrixLike): Float64Array {
  return eigenvaluesOf(square(matrix));
}
