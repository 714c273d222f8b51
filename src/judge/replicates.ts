// Rows whose inputs are equal, or so nearly that they are readings of one condition.

import { Random } from "../engine/random.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import { columnMoments, median, sum } from "../model/statistics.ts";

const PROBES = 100;
/** Rows are replicates if this share of them have a few neighbours that are far nearer than any other row. */
const LEAST_SHARE = 1 / 3;
/** No set of replicates holds more of the table than this. A larger cluster is a region. */
const MOST_SHARE = 1 / 20;

/** How many times as far the next row must be. By chance that is so for a share 1/gap^d of the rows in d dimensions. */
function leastGap(dimensions: number): number {
  return 4 + 8 / (dimensions * dimensions);
}

function squaredDistance({ columns, data }: Matrix, a: number, b: number): number {
  let total = 0;
  for (let k = 0; k < columns; k++) {
    const gap = data[a * columns + k] - data[b * columns + k];
    total += gap * gap;
  }
  return total;
}

/** The distance within which rows are replicates: between the two scales if the distances have two, and otherwise 0. */
function radiusOf(x: Matrix): number {
  const probes = new Random("replicates").permutation(x.rows).subarray(0, PROBES);
  const gap = leastGap(x.columns);
  const radii = Array.from(probes).flatMap((probe) => {
    const squares = new Float64Array(x.rows).map((_, row) => squaredDistance(x, probe, row)).sort();
    const nearest = squares.subarray(0, Math.max(2, MOST_SHARE * x.rows));
    const last = nearest.findLastIndex((square, k) => square > 0 && squares[k + 1] > gap * gap * square);
    return last < 0 ? [] : Math.sqrt(Math.sqrt(squares[last] * squares[last + 1]));
  });
  return radii.length >= LEAST_SHARE * probes.length ? median(radii) : 0;
}

export interface Replicates {
  /** For each row, the one that stands for its set. */
  readonly leaders: Uint32Array;
  /** Whether a set may hold rows that are not quite equal. */
  readonly areNear: boolean;
}

export function replicatesIn(inputs: Matrix): Replicates {
  const moments = columnMoments(inputs);
  const data = inputs.data.map((value, i) => {
    const { mean, deviation } = moments[i % inputs.columns];
    return (value - mean) / (deviation || 1);
  });
  const x = { ...inputs, data };
  const radius = radiusOf(x);
  // Near rows are near along any line, so in its order each need only be compared with the last few leaders.
  const random = new Random("line");
  const line = moments.map(() => random.uniform(-1, 1) / Math.sqrt(x.columns));
  const places = new Float64Array(x.rows).map((_, row) => sum(rowOf(x, row).map((value, k) => value * line[k])));
  const leaders = new Uint32Array(x.rows);
  const open: number[] = [];
  let first = 0;
  for (const row of Uint32Array.from(places.keys()).sort((a, b) => places[a] - places[b] || a - b)) {
    while (places[open[first]] < places[row] - radius) first++;
    let place = first;
    while (place < open.length && squaredDistance(x, open[place], row) > radius * radius) place++;
    leaders[row] = open[place] ??= row;
  }
  return { leaders, areNear: radius > 0 };
}
