// Between a user's values and the encoded ones that the core works on.

import { classCount } from "../model/classes.ts";
import { type ColumnEncoding, encodedColumns, type Encoding, isLinear, levelsOf } from "../model/encoding.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { portableMath } from "./math.ts";
import { outputsOf } from "./passes.ts";

type Columns = readonly ColumnEncoding[] | undefined;

/** Not finite for a value that the column cannot hold. A level's index stays as it is. */
export function encodeValue(column: ColumnEncoding, value: number): number {
  if (column.kind === "categorical") return column.levels[value] === undefined ? NaN : value;
  return column.kind === "log" ? portableMath().log(column.negative ? -value : value) : value;
}

export function decodeValue(column: ColumnEncoding, value: number): number {
  return column.kind === "log" ? (column.negative ? -1 : 1) * portableMath().exp(value) : value;
}

/** A categorical column becomes its indicators, which are all NaN for a value that is no level's index. */
export function encoded(columns: Columns, matrix: Matrix): Matrix {
  if (!columns || isLinear(columns)) return matrix;
  const parts = encodedColumns(columns);
  const data = new Float64Array(matrix.rows * parts.length);
  for (let row = 0, at = 0; row < matrix.rows; row++) {
    for (const { source, column, level } of parts) {
      const value = encodeValue(column, matrix.data[row * matrix.columns + source]);
      data[at++] = level && !Number.isNaN(value) ? Number(value === level) : value;
    }
  }
  return { rows: matrix.rows, columns: parts.length, data };
}

function nearestLevel(indicators: Float64Array): number {
  const largest = indicators.reduce((a, b) => Math.max(a, b));
  return largest <= 0.5 ? 0 : Number.isNaN(largest) ? NaN : indicators.indexOf(largest) + 1;
}

/** Indicators become the index of the nearest level. */
export function decoded(columns: Columns, matrix: Matrix): Matrix {
  if (!columns || isLinear(columns)) return matrix;
  const data = new Float64Array(matrix.rows * columns.length);
  for (let i = 0, at = 0; i < data.length; i++) {
    const column = columns[i % columns.length];
    const levels = levelsOf(column);
    data[i] = levels
      ? nearestLevel(matrix.data.subarray(at, (at += levels.length - 1)))
      : decodeValue(column, matrix.data[at++]);
  }
  return { rows: matrix.rows, columns: columns.length, data };
}

/** For each row, the log of each class's probability. A single logit gives two. */
export function logProbabilities(logits: Matrix): Matrix {
  const { exp, log1p } = portableMath();
  const columns = classCount(logits.columns);
  const data = new Float64Array(logits.rows * columns);
  for (let n = 0; n < logits.rows; n++) {
    const row = data.subarray(n * columns, (n + 1) * columns);
    row.set(rowOf(logits, n), columns - logits.columns);
    let top = 0;
    for (let k = 1; k < columns; k++) if (row[k] > row[top]) top = k;
    const largest = row[top];
    let rest = 0;
    for (let k = 0; k < columns; k++) if (k !== top) rest += exp(row[k] - largest);
    const excess = log1p(rest);
    for (let k = 0; k < columns; k++) row[k] = row[k] - largest - excess;
  }
  return { rows: logits.rows, columns, data };
}

/** What `outputsOf` gave, in the terms of the targets. For a classifier, that is probabilities. */
export function asTargets(encoding: Encoding | undefined, outputs: Matrix): Matrix {
  if (!encoding?.link) return decoded(encoding?.outputs, outputs);
  const { data } = logProbabilities(outputs);
  const { exp } = portableMath();
  return { ...outputs, data: outputs.data.map((_, i) => exp(data[outputs.columns > 1 ? i : 2 * i + 1])) };
}

/** What `outputsOf` gave, as the user gets it. */
export function decodedOutputs(encoding: Encoding | undefined, outputs: Matrix): Matrix {
  return encoding?.link?.kind === "log-softmax" ? logProbabilities(outputs) : asTargets(encoding, outputs);
}

/** A network's outputs for inputs as the user has them. `outputsOf` takes and gives encoded values. */
export function predictions(network: Network, x: Matrix): Matrix {
  const { encoding } = network;
  return decodedOutputs(encoding, outputsOf(network, encoded(encoding?.inputs, x)));
}
