import type { Matrix } from "./matrix.ts";

/** The lowest and the highest value. */
export type Range = readonly [number, number];

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function largestMagnitude(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** The Euclidean norm, without overflow. `Math.hypot` rounds differently from engine to engine. */
export function norm(values: ArrayLike<number>): number {
  const largest = largestMagnitude(values);
  if (largest === 0 || largest === Infinity) return largest;
  let total = 0;
  for (let i = 0; i < values.length; i++) total += (values[i] / largest) * (values[i] / largest);
  return largest * Math.sqrt(total);
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The first item with the lowest score. */
export function lowest<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let best: T | undefined;
  let bestScore = Infinity;
  for (const item of items) {
    const value = score(item);
    if (best === undefined || value < bestScore) [best, bestScore] = [item, value];
  }
  return best;
}

function columnRange({ data, columns }: Matrix, column: number): Range {
  let low = Infinity;
  let high = -Infinity;
  for (let i = column; i < data.length; i += columns) {
    if (data[i] < low) low = data[i];
    if (data[i] > high) high = data[i];
  }
  return [low, high];
}

export function columnRanges(matrix: Matrix): Range[] {
  return Array.from({ length: matrix.columns }, (_, column) => columnRange(matrix, column));
}

export interface Moments {
  readonly mean: number;
  /** The population standard deviation. */
  readonly deviation: number;
}

/** Each column's mean and deviation, taken relative to its range so that no offset or magnitude spoils them. */
export function columnMoments(matrix: Matrix): Moments[] {
  const { rows, columns, data } = matrix;
  return columnRanges(matrix).map(([low, high], column) => {
    if (low === high) return { mean: low, deviation: 0 };
    const middle = low / 2 + high / 2;
    const radius = high / 2 - low / 2;
    const shrink = 1 / radius;
    let total = 0;
    let squares = 0;
    for (let i = column; i < data.length; i += columns) {
      const value = (data[i] - middle) * shrink;
      total += value;
      squares += value * value;
    }
    const mean = total / rows;
    // Both ends of the range occur, so the variance is at least 1/rows and survives this subtraction.
    return { mean: middle + radius * mean, deviation: radius * Math.sqrt(squares / rows - mean * mean) };
  });
}

/** As `columnMoments`, with a weight for each row whose mean is 1. */
export function weightedMoments(matrix: Matrix, weights: Matrix | undefined): Moments[] {
  const { rows, columns, data } = matrix;
  const plain = columnMoments(matrix);
  if (!weights) return plain;
  return plain.map(({ mean: middle, deviation: scale }, column) => {
    if (scale === 0) return plain[column];
    const average = (term: (value: number) => number): number =>
      sum(weights.data.map((weight, i) => weight * term((data[i * columns + column] - middle) / scale))) / rows;
    const shift = average((value) => value);
    const variance = average((value) => (value - shift) * (value - shift));
    return { mean: middle + scale * shift, deviation: scale * Math.sqrt(variance) };
  });
}

/** Student's t at 97.5%, by degrees of freedom from 1. */
const STUDENT = [12.71, 4.31, 3.19, 2.78, 2.58, 2.45, 2.37, 2.31, 2.27, 2.23, 2.21, 2.18, 2.17, 2.15, 2.14];

/** The mean of two or more independent draws, and the half-width of its 95% interval. */
export function meanWithError(draws: readonly number[]): { mean: number; error: number } {
  const count = draws.length;
  const mean = sum(draws) / count;
  const standardError = norm(draws.map((draw) => draw - mean)) / Math.sqrt(count * (count - 1));
  return { mean, error: (STUDENT[count - 2] ?? STUDENT.at(-1)) * standardError };
}
