import { InputError } from "./errors.ts";
import { checkLimit } from "./limits.ts";
import { type Matrix, type MatrixLike, pickRows, toMatrix } from "./matrix.ts";
import { counted } from "./text.ts";

/** Inputs and the outputs wanted for them, a sample per row. */
export interface Dataset {
  readonly x: Matrix;
  readonly y: Matrix;
}

/** What `dataset` takes, as one object. */
export interface DatasetLike {
  readonly x: MatrixLike;
  readonly y: MatrixLike;
}

/** Pairs inputs with outputs. Each is an array of rows, or a plain array for one column. */
export function dataset(x: MatrixLike, y: MatrixLike): Dataset {
  const data = { x: toMatrix(x, "x"), y: toMatrix(y, "y") };
  if (data.x.rows !== data.y.rows) {
    throw new InputError(
      `x has ${counted(data.x.rows, "row")} but y has ${data.y.rows}. Give one row of each per sample.`,
    );
  }
  checkLimit("samples", data.x.rows, "samples", "Use fewer rows.");
  checkLimit("values", data.x.data.length + data.y.data.length, "numbers in a data set", "Use fewer rows or columns.");
  return data;
}

export function toDataset(data: DatasetLike): Dataset {
  if (typeof data !== "object" || data === null)
    throw new InputError("Expected a data set: make one with dataset(x, y).");
  return dataset(data.x, data.y);
}

/** The listed samples, in that order. */
export function pickSamples(data: Dataset, picked: ArrayLike<number>): Dataset {
  return { x: pickRows(data.x, picked), y: pickRows(data.y, picked) };
}
