import { InputError } from "./errors.ts";
import { checkLimit } from "./limits.ts";
import { firstNonFinite, type Matrix, type MatrixLike, pickRows, rowOf, stacked, toMatrix } from "./matrix.ts";
import { sum } from "./statistics.ts";
import { brief, counted } from "./text.ts";

/** Inputs and the outputs wanted for them, a sample per row. */
export interface Dataset {
  readonly x: Matrix;
  readonly y: Matrix;
  /** Multiply each sample's loss, and are 1 if absent. One column, or one for each output. */
  readonly weights?: Matrix;
  /** Set if y holds the probabilities of classes, so that the loss is cross-entropy. One column is the second of two classes. */
  readonly labelled?: boolean;
  /** If these samples stand for others: the part of each output's mean squared error there that they cannot show. */
  readonly unexplained?: readonly number[];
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
export function pickSamples({ x, y, weights, labelled }: Dataset, picked: ArrayLike<number>): Dataset {
  return {
    x: pickRows(x, picked),
    y: pickRows(y, picked),
    ...(weights && { weights: pickRows(weights, picked) }),
    ...(labelled && { labelled }),
  };
}

/** The samples of them all, without their weights. */
export function joinSamples(...parts: readonly Dataset[]): Dataset {
  return { x: stacked(parts.map(({ x }) => x)), y: stacked(parts.map(({ y }) => y)) };
}

/** With these row weights, brought to a mean of 1. By default with its own, or equal ones. */
export function withWeights(data: Dataset, weights?: Float64Array): Dataset {
  if (!weights && data.weights) return data;
  const { rows } = data.x;
  const mean = weights ? sum(weights) / rows : 1;
  const shares = weights?.map((weight) => weight / mean) ?? new Float64Array(rows).fill(1);
  return { ...data, weights: { rows, columns: 1, data: shares } };
}

export function finiteSamples(samples: Dataset): Dataset {
  if (firstNonFinite(samples.y.data) < 0) return samples;
  const rows = new Uint32Array(samples.y.rows).map((_, row) => row);
  return pickSamples(
    samples,
    rows.filter((row) => firstNonFinite(rowOf(samples.y, row)) < 0),
  );
}

/** For one input, in its order. Otherwise as they are. */
export function sortedSamples(samples: Dataset): Dataset {
  const { columns, data } = samples.x;
  return columns > 1
    ? samples
    : pickSamples(
        samples,
        Uint32Array.from(data.keys()).sort((a, b) => data[a] - data[b]),
      );
}

export function checkWeights(weights: Float64Array, rows: number, subject: string): Float64Array {
  if (weights.length !== rows)
    throw new InputError(`${subject}: ${counted(rows, "row")} need as many weights, not ${weights.length}.`);
  const bad = weights.findIndex((weight) => !(weight > 0 && weight < Infinity));
  if (bad >= 0) throw new InputError(`${subject}: a weight must be a positive number, not ${brief(weights[bad])}.`);
  return weights;
}
