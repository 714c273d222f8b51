// Whether a table is a record over time, whose neighbouring rows share more than their inputs tell.

import { likeliest } from "../model/classes.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import { columnOf, type Matrix } from "../model/matrix.ts";
import { columnMoments, largestMagnitude, lowest, sum } from "../model/statistics.ts";

/** A column drifts if it is this like its last value, wanders, and does not just follow the row number. */
const DRIFT = { correlation: 0.8, trend: 0.98, fewestRows: 30 };
/** It wanders if this share of its steps turn back; or if this share go each way, for stretches this unequal. */
const WANDERING = { share: 0.25, inequality: 1.5 };
const MOST_INTERLEAVED = 8;

/** A column's correlations with its last value and with the row number. */
function courseOf(values: Float64Array): { correlation: number; trend: number } {
  const rows = values.length;
  const [{ mean, deviation }] = columnMoments({ rows, columns: 1, data: values });
  let [lagged, trend] = [0, 0];
  for (let i = 0; i < rows; i++) {
    const score = (values[i] - mean) / deviation;
    trend += score * (i - (rows - 1) / 2);
    if (i > 0) lagged += (score * (values[i - 1] - mean)) / deviation;
  }
  return { correlation: lagged / rows, trend: Math.abs(trend / rows) / (rows / Math.sqrt(12)) };
}

/** A designed sweep jumps back to its start, or goes up and down in equal stretches. A record does neither. */
function wanders(values: Float64Array): boolean {
  // The steps in each stretch that goes one way. Rising and falling ones alternate.
  const stretches: number[] = [];
  for (let i = 1, direction = 0; i < values.length; i++) {
    const sign = Math.sign(values[i] - values[i - 1]);
    if (sign === 0) continue;
    if (sign === direction) stretches[stretches.length - 1]++;
    else stretches.push(1);
    direction = sign;
  }
  const steps = sum(stretches);
  if (steps < DRIFT.fewestRows / 2) return false;
  if (stretches.length - 1 > WANDERING.share * steps) return true;
  const eachWay = (some: number[]): number[][] => [0, 1].map((way) => some.filter((_, k) => k % 2 === way));
  return (
    eachWay(stretches).every((some) => sum(some) > WANDERING.share * steps) &&
    eachWay(stretches.slice(1, -1)).some(
      (some) => some.length > 1 && largestMagnitude(some) > WANDERING.inequality * lowest(some, (length) => length)!,
    )
  );
}

/** In a table that is sorted by label, each input steps with the label. That is no drift. */
function withoutMeans(values: Float64Array, labels: ArrayLike<number>): Float64Array {
  const [totals, counts]: number[][] = [[], []];
  values.forEach((value, row) => {
    totals[labels[row]] = (totals[labels[row]] ?? 0) + value;
    counts[labels[row]] = (counts[labels[row]] ?? 0) + 1;
  });
  return values.map((value, row) => value - totals[labels[row]] / counts[labels[row]]);
}

function isRecord({ x, y, labelled }: Dataset): boolean {
  const some = (matrix: Matrix, test: (values: Float64Array) => boolean): boolean =>
    Array.from({ length: matrix.columns }).some((_, k) => test(columnOf(matrix, k)));
  return (
    some(y, (values) => courseOf(values).correlation > DRIFT.correlation) &&
    some(x, (values) => {
      const { correlation, trend } = courseOf(labelled ? withoutMeans(values, likeliest(y, 0.5)) : values);
      return correlation > DRIFT.correlation && trend < DRIFT.trend && wanders(values);
    })
  );
}

/** Whether an output and an input both drift, from row to row or in one of a few interleaved records. An input that is swept by design does not count. */
export function drifts(data: Dataset): boolean {
  for (let step = 1; step <= MOST_INTERLEAVED && data.x.rows >= step * DRIFT.fewestRows; step++) {
    const rows = new Uint32Array(Math.floor(data.x.rows / step)).map((_, k) => k * step);
    if (isRecord(step > 1 ? pickSamples(data, rows) : data)) return true;
  }
  return false;
}
