// Between a user's values and the encoded ones that the core works on.

import { type ColumnEncoding, isLinear } from "../model/encoding.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { portableMath } from "./math.ts";
import { outputsOf } from "./passes.ts";

type Columns = readonly ColumnEncoding[] | undefined;

/** Not finite for a value that the column cannot hold. */
export function encodeValue(column: ColumnEncoding, value: number): number {
  return column.kind === "log" ? portableMath().log(column.negative ? -value : value) : value;
}

export function decodeValue(column: ColumnEncoding, value: number): number {
  return column.kind === "log" ? (column.negative ? -1 : 1) * portableMath().exp(value) : value;
}

function mapped(columns: Columns, matrix: Matrix, map: (column: ColumnEncoding, value: number) => number): Matrix {
  if (!columns || isLinear(columns)) return matrix;
  return { ...matrix, data: matrix.data.map((value, i) => map(columns[i % matrix.columns], value)) };
}

export function encoded(columns: Columns, matrix: Matrix): Matrix {
  return mapped(columns, matrix, encodeValue);
}

export function decoded(columns: Columns, matrix: Matrix): Matrix {
  return mapped(columns, matrix, decodeValue);
}

/** A network's outputs for inputs as the user has them. `outputsOf` takes and gives encoded values. */
export function predictions(network: Network, x: Matrix): Matrix {
  const { encoding } = network;
  return decoded(encoding?.outputs, outputsOf(network, encoded(encoding?.inputs, x)));
}
