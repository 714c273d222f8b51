// The low-level calls: synchronous, with no set-up. They check what they are given, and return their own copies.

import { Curvature } from "../engine/curvature.ts";
import { type Eigensystem, eigensystemOf, eigenvaluesOf } from "../engine/eigen.ts";
import { decodedOutputs, encoded } from "../engine/encode.ts";
import {
  checkLoss,
  type CurvatureKind,
  curvatureOf,
  type Gradient,
  gradientOf,
  jacobianOf,
  outputsOf,
} from "../engine/passes.ts";
import { sideOfZero } from "../fibre/encoded.ts";
import { gaussNewtonOf } from "../geometry/geometry.ts";
import type { Spectrum } from "../geometry/spectrum.ts";
import { asClassifier, type Loss, LOSSES, lossFor, oneHot } from "../model/classes.ts";
import { checkWeights, type Dataset, toDataset, withWeights } from "../model/dataset.ts";
import { type ColumnEncoding, encodedColumns, hasLevels, levelsOf } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { firstNonFinite, isMatrix, type Matrix, type MatrixLike, toMatrix, toRows } from "../model/matrix.ts";
import { type Network, outputCount, userInputCount } from "../model/network.ts";
import { checkAsGiven, checkColumns } from "../model/parse-network.ts";
import { counted, listed, quoted } from "../model/text.ts";

/** Rows in which a categorical input may be its level's text, in place of its index. */
export type InputsLike = MatrixLike | ArrayLike<ArrayLike<number | string>> | ArrayLike<number | string>;

export interface SamplesLike {
  readonly x: InputsLike;
  readonly y: MatrixLike;
}

function notALevel(place: string, value: unknown, levels: readonly string[]): InputError {
  const shown = typeof value === "string" ? quoted(value) : String(value);
  return new InputError(
    `${place}: ${shown} is not a level. Give one of ${listed(levels.map(quoted), 30)}, or its index from 0 to ${levels.length - 1}.`,
  );
}

/** Refuses a value that its column's log scale or levels cannot take. `placeOf` names a cell, from its row and column. */
export function checkedEncoded(
  columns: readonly ColumnEncoding[] | undefined,
  values: Matrix,
  placeOf: (row: number, column: number) => string,
): Matrix {
  if (!columns) return values;
  const result = encoded(columns, values);
  const bad = firstNonFinite(result.data);
  if (bad < 0) return result;
  const row = Math.floor(bad / result.columns);
  const { source, column } = encodedColumns(columns)[bad % result.columns];
  const [place, value] = [placeOf(row, source), values.data[row * values.columns + source]];
  if (column.kind === "categorical") throw notALevel(place, value, column.levels);
  throw new InputError(
    `${place}: the network has this column on a log scale, which takes only values ${sideOfZero(column)}, not ${value}. Leave the row out, or fit again with --log none.`,
  );
}

function cellOf(name: string, row: number, column: number): string {
  return `${name}, row ${row + 1}, column ${column + 1}`;
}

function inputCell({ encoding, fittedTo }: Network, row: number, column: number): string {
  const name = fittedTo && levelsOf(encoding?.inputs[column]) ? ` (${quoted(fittedTo.inputs[column])})` : "";
  return cellOf("x", row, column) + name;
}

/** With each level's text replaced by its index. Whatever else is wrong with `x` is left for `toMatrix` to find. */
function withIndexes(network: Network, x: InputsLike): MatrixLike {
  const columns = network.encoding?.inputs ?? [];
  if (!hasLevels(columns) || !Array.isArray(x)) return x as MatrixLike;
  const indexOf = (value: unknown, row: number, column: number): unknown => {
    const levels = levelsOf(columns[column]);
    if (!levels || typeof value === "number") return value;
    const index = levels.indexOf(value as string);
    if (index < 0) throw notALevel(inputCell(network, row, column), value, levels);
    return index;
  };
  return x.map((row: unknown, i) => {
    if (typeof row === "object" && !Array.isArray(row)) return row;
    checkColumns("input", columns.length, Array.isArray(row) ? row.length : 1);
    return Array.isArray(row) ? row.map((value, k) => indexOf(value, i, k)) : indexOf(row, i, 0);
  }) as MatrixLike;
}

function encodedInputs(network: Network, x: Matrix): Matrix {
  checkColumns("input", userInputCount(network), x.columns);
  return checkedEncoded(network.encoding?.inputs, x, (row, column) => inputCell(network, row, column));
}

export interface LossOptions {
  /** With cross-entropy, y is a column of classes' numbers from 0. It is the default for a network that has a link. */
  readonly loss?: Loss;
  /** One for each sample. The mean is then over their sum. */
  readonly weights?: ArrayLike<number>;
}

/** The data comes back encoded, as the engine takes it. */
function checkedData(network: Network, data: SamplesLike, { loss, weights }: LossOptions = {}): [Network, Dataset] {
  if (loss !== undefined && !LOSSES.includes(loss)) throw new InputError(`loss must be ${LOSSES.join(" or ")}.`);
  const labelled = lossFor(network, loss) === "cross-entropy";
  const checked = labelled ? asClassifier(checkAsGiven(network)) : checkAsGiven(network);
  const given = toDataset(data?.x ? { x: withIndexes(checked, data.x), y: data.y } : (data as Dataset));
  const x = encodedInputs(checked, given.x);
  checkColumns("output", labelled ? 1 : outputCount(checked), given.y.columns);
  const y = labelled
    ? oneHot(given.y.data, outputCount(checked), (row) => `y, row ${row + 1}`)
    : checkedEncoded(checked.encoding?.outputs, given.y, (row, column) => cellOf("y", row, column));
  const samples = { x, y, labelled };
  return [
    checked,
    weights ? withWeights(samples, checkWeights(Float64Array.from(weights), x.rows, "weights")) : samples,
  ];
}

function checkedInputs(network: Network, x: InputsLike): [Network, Matrix] {
  const checked = checkAsGiven(network);
  return [checked, encodedInputs(checked, toMatrix(withIndexes(checked, x), "x"))];
}

/** The network's outputs in the user's units, a row per sample: a `Matrix` for a `Matrix`, and otherwise arrays. */
export function predict(network: Network, x: Matrix): Matrix;
export function predict(network: Network, x: Exclude<InputsLike, Matrix>): number[][];
export function predict(network: Network, x: InputsLike): Matrix | number[][] {
  const [checked, inputs] = checkedInputs(network, x);
  const outputs = decodedOutputs(checked.encoding, outputsOf(checked, inputs));
  const bad = firstNonFinite(outputs.data);
  if (bad >= 0)
    throw new InputError(
      `The network overflows float64 on row ${Math.floor(bad / outputs.columns) + 1} of its inputs.`,
    );
  return isMatrix(x) ? outputs : toRows(outputs);
}

/** The mean loss, in the network's encoded and scaled units, and its gradient in the flat order of the parameters. */
export function gradient(network: Network, data: SamplesLike, options?: LossOptions): Gradient {
  const result = gradientOf(...checkedData(network, data, options));
  checkLoss(result.loss);
  return result;
}

/** Row n·outputs + k holds the derivatives of output k, encoded and scaled, at sample n. */
export function jacobian(network: Network, x: InputsLike): Matrix {
  return jacobianOf(...checkedInputs(network, x));
}

/** The exact Hessian of the mean loss. As in PyTorch, kinks add no curvature. */
export function hessian(network: Network, data: SamplesLike, options?: LossOptions): Matrix {
  return curvatureOf("hessian", ...checkedData(network, data, options));
}

/** The Hessian without the terms that the loss's slope multiplies. For squared error, that is 2JᵀJ / (samples × outputs). */
export function gaussNewton(network: Network, data: SamplesLike, options?: LossOptions): Matrix {
  return curvatureOf("gaussNewton", ...checkedData(network, data, options));
}

/** Products of the Hessian and the Gauss–Newton matrix with vectors, which are in the flat order of the parameters. */
export interface CurvatureOperator {
  readonly size: number;
  hessian(vector: ArrayLike<number>): Float64Array;
  gaussNewton(vector: ArrayLike<number>): Float64Array;
}

/** The network and the data stay loaded for as long as the operator is kept. */
export function curvatureOperator(network: Network, data: SamplesLike, options?: LossOptions): CurvatureOperator {
  const curvature = new Curvature(...checkedData(network, data, options));
  const { size } = curvature;
  const by =
    (kind: CurvatureKind) =>
    (vector: ArrayLike<number>): Float64Array => {
      if (vector?.length !== size || firstNonFinite(vector as Float64Array) >= 0)
        throw new InputError(`The vector needs ${counted(size, "finite number")}, one for each parameter.`);
      return curvature.times(vector, kind);
    };
  return { size, hessian: by("hessian"), gaussNewton: by("gaussNewton") };
}

/** Every Gauss–Newton eigenvalue, descending. Either the parameters or the samples × outputs must be at most 8,000. */
export function gaussNewtonSpectrum(network: Network, data: SamplesLike, options?: LossOptions): Spectrum {
  return gaussNewtonOf(...checkedData(network, data, options), false).spectrum;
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
