// The low-level calls: synchronous, with no set-up. They check what they are given, and return their own copies.

import { type Eigensystem, eigensystemOf, eigenvaluesOf } from "../engine/eigen.ts";
import { decoded, encoded } from "../engine/encode.ts";
import { checkLoss, curvatureOf, type Gradient, gradientOf, jacobianOf, outputsOf } from "../engine/passes.ts";
import { sideOfZero } from "../fibre/encoded.ts";
import { type Dataset, type DatasetLike, toDataset } from "../model/dataset.ts";
import type { ColumnEncoding } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { firstNonFinite, isMatrix, type Matrix, type MatrixLike, toMatrix, toRows } from "../model/matrix.ts";
import { inputCount, type Network } from "../model/network.ts";
import { checkColumns, checkMatches, checkNetwork } from "../model/parse-network.ts";

/** Refuses a value that its column's log scale cannot take. `placeOf` names a cell, from its row and column. */
export function checkedEncoded(
  columns: readonly ColumnEncoding[] | undefined,
  values: Matrix,
  placeOf: (row: number, column: number) => string,
): Matrix {
  if (!columns) return values;
  const result = encoded(columns, values);
  const bad = firstNonFinite(result.data);
  if (bad < 0) return result;
  const [row, column] = [Math.floor(bad / values.columns), bad % values.columns];
  throw new InputError(
    `${placeOf(row, column)}: the network has this column on a log scale, which takes only values ${sideOfZero(columns[column])}, not ${values.data[bad]}. Leave the row out, or fit again with --log none.`,
  );
}

const cellOf =
  (name: string) =>
  (row: number, column: number): string =>
    `${name}, row ${row + 1}, column ${column + 1}`;

/** The data comes back encoded, as the engine takes it. */
function checkedData(network: Network, data: DatasetLike): [Network, Dataset] {
  const [checked, given] = [checkNetwork(network), toDataset(data)];
  checkMatches(checked, given);
  const x = checkedEncoded(checked.encoding?.inputs, given.x, cellOf("x"));
  const y = checkedEncoded(checked.encoding?.outputs, given.y, cellOf("y"));
  return [checked, { ...given, x, y }];
}

function checkedInputs(network: Network, x: MatrixLike): [Network, Matrix] {
  const [checked, given] = [checkNetwork(network), toMatrix(x, "x")];
  checkColumns("input", inputCount(checked), given.columns);
  return [checked, checkedEncoded(checked.encoding?.inputs, given, cellOf("x"))];
}

/** The network's outputs in the user's units, a row per sample: a `Matrix` for a `Matrix`, and otherwise arrays. */
export function predict(network: Network, x: Matrix): Matrix;
export function predict(network: Network, x: Exclude<MatrixLike, Matrix>): number[][];
export function predict(network: Network, x: MatrixLike): Matrix | number[][] {
  const [checked, inputs] = checkedInputs(network, x);
  const outputs = decoded(checked.encoding?.outputs, outputsOf(checked, inputs));
  const bad = firstNonFinite(outputs.data);
  if (bad >= 0)
    throw new InputError(
      `The network overflows float64 on row ${Math.floor(bad / outputs.columns) + 1} of its inputs.`,
    );
  return isMatrix(x) ? outputs : toRows(outputs);
}

/** The mean squared error, in the network's encoded and scaled units, and its gradient in the flat order of the parameters. */
export function gradient(network: Network, data: DatasetLike): Gradient {
  const result = gradientOf(...checkedData(network, data));
  checkLoss(result.loss);
  return result;
}

/** Row n·outputs + k holds the derivatives of output k, encoded and scaled, at sample n. */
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
