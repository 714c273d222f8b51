// Between a user's values and the encoded ones that the core works on.

import { type ColumnEncoding, encodedColumns, isLinear, levelsOf } from "../model/encoding.ts";
import type { Matrix } from "../model/matrix.ts";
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

/** A network's outputs for inputs as the user has them. `outputsOf` takes and gives encoded values. */
export function predictions(network: Network, x: Matrix): Matrix {
  const { encoding } = network;
  return decoded(encoding?.outputs, outputsOf(network, encoded(encoding?.inputs, x)));
}
