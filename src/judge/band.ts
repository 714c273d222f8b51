// Where a new observation should fall: a conformal quantile of held-out errors, widened away from the data.

import { eigensystemOf } from "../engine/eigen.ts";
import { decoded } from "../engine/encode.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { columnOf, type Matrix, rowOf, toRows } from "../model/matrix.ts";
import type { Calibration } from "../model/network.ts";
import { columnMoments, norm, type Range, sum } from "../model/statistics.ts";
import { brief, counted } from "../model/text.ts";
import { varies } from "../fit/error.ts";
import { subsample } from "../fit/proxies.ts";

const MOST_RESIDUALS = 199;
const MOST_ROWS = 5000;
const MOST_TO_WHITEN = 50;
/** A stretch without data is a gap if it is this share of the input's range, and longer than chance would leave. */
const GAP = { share: 0.15, spacings: 5 };
/** No direction counts as narrower than this, in deviations. */
const NARROWEST = 0.1;

/** For each output, evenly spaced order statistics of the errors' sizes. */
export function residualsOf(predicted: Matrix, observed: Matrix): number[][] {
  const gaps = { ...observed, data: observed.data.map((value, i) => Math.abs(value - predicted.data[i])) };
  const length = Math.min(MOST_RESIDUALS, gaps.rows);
  return Array.from({ length: gaps.columns }, (_, k) => {
    const sorted = columnOf(gaps, k).toSorted();
    const placeOf = (rank: number): number => Math.min(gaps.rows, Math.ceil((rank * (gaps.rows + 1)) / (length + 1)));
    return Array.from({ length }, (__, i) => sorted[placeOf(i + 1) - 1]);
  });
}

function stretchesOf(values: Float64Array): Range[] {
  const sorted = values.toSorted();
  const gap = Math.max(GAP.share, GAP.spacings / values.length) * (sorted.at(-1)! - sorted[0]);
  const stretches: [number, number][] = [];
  for (const value of sorted) {
    if (value - (stretches.at(-1)?.[1] ?? -Infinity) > gap) stretches.push([value, value]);
    else stretches.at(-1)![1] = value;
  }
  return stretches;
}

function whiteningOf(rows: readonly number[][]): number[][] {
  const order = rows[0].length;
  if (order === 1 || order > MOST_TO_WHITEN) return [];
  const data = new Float64Array(order * order).map(
    (_, i) => sum(rows.map((row) => row[Math.floor(i / order)] * row[i % order])) / rows.length,
  );
  const { values, vectors } = eigensystemOf({ rows: order, columns: order, data });
  return Array.from(values, (variance, k) =>
    Array.from(columnOf(vectors, k), (value) => value / Math.sqrt(Math.max(NARROWEST * NARROWEST, variance)) + 0),
  );
}

function whitenedLength(whitening: Calibration["whitening"], row: readonly number[]): number {
  return norm(whitening.map((vector) => sum(vector.map((value, k) => value * row[k]))));
}

export function calibrationOf(data: Dataset, residuals: number[][]): Calibration {
  const moments = columnMoments(data.x);
  const inputMean = moments.map(({ mean }) => mean + 0);
  const inputScale = moments.map((column) => (varies(column) ? column.deviation : Math.abs(column.mean) || 1));
  const rows = toRows((data.x.rows > MOST_ROWS ? subsample(data, MOST_ROWS) : data).x).map((row) =>
    row.map((value, k) => (value - inputMean[k]) / inputScale[k]),
  );
  const whitening = whiteningOf(rows);
  return {
    residuals,
    outputScale: columnMoments(data.y).map(({ deviation }) => deviation),
    inputMean,
    inputScale,
    covered: moments.map((_, k) => stretchesOf(columnOf(data.x, k))),
    whitening,
    reach: Math.max(...rows.map((row) => whitenedLength(whitening, row))),
  };
}

/** How far a point lies from the data, in deviations: along the inputs themselves, or across their correlations. */
function remoteness({ covered, inputMean, inputScale, whitening, reach }: Calibration, point: number[]): number {
  const gaps = point.map(
    (value, k) => Math.min(...covered[k].map(([low, high]) => Math.max(0, low - value, value - high))) / inputScale[k],
  );
  const standardised = point.map((value, k) => (value - inputMean[k]) / inputScale[k]);
  // A short step across a tight correlation is many deviations, so its effect on the band is capped.
  return Math.max(norm(gaps), Math.min(1, whitenedLength(whitening, standardised) - reach));
}

/** The mean of several models' outputs, and their deviation about it. */
export function meanAndSpread(outputs: readonly Matrix[]): { mean: Matrix; spread: Matrix } {
  const [first] = outputs;
  const [mean, squares] = [new Float64Array(first.data.length), new Float64Array(first.data.length)];
  for (const { data } of outputs) for (let i = 0; i < data.length; i++) mean[i] += data[i] / outputs.length;
  for (const { data } of outputs)
    for (let i = 0; i < data.length; i++) squares[i] += ((data[i] - mean[i]) * (data[i] - mean[i])) / outputs.length;
  return { mean: { ...first, data: mean }, spread: { ...first, data: squares.map(Math.sqrt) } };
}

/** Half the band's width at encoded points, for each output. `spread` is a class's there. */
export function halfWidths(calibration: Calibration, level: number, x: Matrix, spread: Matrix): Float64Array {
  const { residuals, outputScale, usualSpread } = calibration;
  const count = residuals[0].length;
  const rank = Math.ceil(level * (count + 1) - 1e-9);
  if (rank > count) {
    throw new InputError(
      `The band rests on ${counted(count, "held-out error")}, which can vouch for at most --band ${brief(Math.floor((1000 * count) / (count + 1)) / 1000)}.`,
    );
  }
  // How many deviations the level stands for.
  const factors = residuals.map((sizes) => (sizes[rank - 1] * Math.sqrt(count)) / norm(sizes) || 2);
  const distances = Float64Array.from({ length: x.rows }, (_, row) => remoteness(calibration, [...rowOf(x, row)]));
  return spread.data.map((disagreement, i) => {
    const k = i % spread.columns;
    const unusual = Math.max(0, disagreement - (usualSpread?.[k] ?? Infinity));
    const doubt = norm([outputScale[k] * distances[Math.floor(i / spread.columns)], unusual]);
    return norm([residuals[k][rank - 1], factors[k] * doubt]);
  });
}

/** The band's lower and upper ends in the user's units, about a `mean` at encoded points. A logarithm of negative values turns them round. */
export function bandAround(
  { mean, spread }: { mean: Matrix; spread: Matrix },
  x: Matrix,
  level: number,
  calibration: Calibration,
  encoding: Encoding | undefined,
): Matrix[] {
  const half = halfWidths(calibration, level, x, spread);
  const [a, b] = [-1, 1].map((side) =>
    decoded(encoding?.outputs, { ...mean, data: mean.data.map((value, i) => value + side * half[i]) }),
  );
  return [Math.min, Math.max].map((pick) => ({ ...mean, data: a.data.map((value, i) => pick(value, b.data[i])) }));
}
