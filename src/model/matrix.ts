import { InputError } from "./errors.ts";
import { checkLimit } from "./limits.ts";
import { counted, quoted } from "./text.ts";

/** Row-major: entry (i, j) is `data[i * columns + j]`. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array;
}

/** A `Matrix`, an array of rows, or a plain array for one column. */
export type MatrixLike = Matrix | ArrayLike<ArrayLike<number>> | ArrayLike<number>;

export function isMatrix(value: unknown): value is Matrix {
  return typeof value === "object" && value !== null && "data" in value && "rows" in value;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || value instanceof Object.getPrototypeOf(Float64Array);
}

function notFinite(name: string, row: number, column: number, value: unknown): InputError {
  const shown = typeof value === "string" ? quoted(value) : String(value);
  return new InputError(`${name}, row ${row + 1}, column ${column + 1}: ${shown} is not a finite number.`);
}

/** The place of the first NaN or infinity, or −1. */
export function firstNonFinite(values: Float64Array): number {
  // A finite sum clears them all, in a quarter of the time that a test of each takes.
  const count = values.length;
  let total = 0;
  for (let i = 0; i + 4 <= count; i += 4) total += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
  for (let i = Number.isFinite(total) ? count & ~3 : 0; i < count; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}

export function checkMatrix(matrix: Matrix, name: string): Matrix {
  const { rows, columns, data } = matrix;
  if (!isList(data) || !Number.isInteger(rows) || !Number.isInteger(columns) || data.length !== rows * columns) {
    throw new InputError(`${name} needs rows × columns numbers in its data.`);
  }
  if (rows < 1 || columns < 1) throw new InputError(`${name} is empty.`);
  const bad =
    data instanceof Float64Array
      ? firstNonFinite(data)
      : Array.prototype.findIndex.call(data, (value) => !Number.isFinite(value));
  if (bad >= 0) throw notFinite(name, Math.floor(bad / columns), bad % columns, data[bad]);
  return data instanceof Float64Array ? matrix : { rows, columns, data: Float64Array.from(data) };
}

/** Checks that `values` is a nonempty rectangle of finite numbers. `name` starts each message. */
export function toMatrix(values: MatrixLike, name: string): Matrix {
  if (isMatrix(values)) return checkMatrix(values, name);
  if (!isList(values)) throw new InputError(`${name} must be an array of rows or of numbers.`);
  const rows = values.length;
  const first = values[0];
  if (!isList(first)) return checkMatrix({ rows, columns: 1, data: values as Float64Array }, name);
  const columns = first.length;
  if (columns === 0) throw new InputError(`${name} is empty.`);
  checkLimit("values", rows * columns, `numbers in ${name}`, "Use fewer rows.");
  const data = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    const row = values[i];
    if (!isList(row) || row.length !== columns) {
      throw new InputError(`${name}, row ${i + 1}: expected ${counted(columns, "number")}, as in row 1.`);
    }
    for (let j = 0; j < columns; j++) {
      if (!Number.isFinite(row[j])) throw notFinite(name, i, j, row[j]);
      data[i * columns + j] = row[j];
    }
  }
  return { rows, columns, data };
}

/** A matrix as an array of rows. */
export function toRows(matrix: Matrix): number[][] {
  const { rows, columns, data } = matrix;
  const result: number[][] = [];
  for (let i = 0; i < rows; i++) {
    const row: number[] = [];
    for (let j = 0; j < columns; j++) row.push(data[i * columns + j]);
    result.push(row);
  }
  return result;
}

/** A copy of one column. */
export function columnOf(matrix: Matrix, column: number): Float64Array {
  const values = new Float64Array(matrix.rows);
  for (let i = 0; i < matrix.rows; i++) values[i] = matrix.data[i * matrix.columns + column];
  return values;
}

/** A matrix from columns of equal length. */
export function fromColumns(columns: readonly ArrayLike<number>[]): Matrix {
  const rows = columns[0].length;
  const data = new Float64Array(rows * columns.length);
  columns.forEach((column, j) => {
    for (let i = 0; i < rows; i++) data[i * columns.length + j] = column[i];
  });
  return { rows, columns: columns.length, data };
}

/** The listed rows, in that order. */
export function pickRows(matrix: Matrix, picked: ArrayLike<number>): Matrix {
  const { columns } = matrix;
  const data = new Float64Array(picked.length * columns);
  for (let i = 0; i < picked.length; i++) {
    for (let j = 0; j < columns; j++) data[i * columns + j] = matrix.data[picked[i] * columns + j];
  }
  return { rows: picked.length, columns, data };
}

/** The rows of them all. */
export function stacked(parts: readonly Matrix[]): Matrix {
  const { columns } = parts[0];
  const data = new Float64Array(parts.reduce((length, part) => length + part.data.length, 0));
  let at = 0;
  for (const part of parts) {
    data.set(part.data, at);
    at += part.data.length;
  }
  return { rows: at / columns, columns, data };
}

/** A view of one row. */
export function rowOf(matrix: Matrix, row: number): Float64Array {
  return matrix.data.subarray(row * matrix.columns, (row + 1) * matrix.columns);
}
