// The reserve: dense samples that reach the boundary and, for one input, close in on every steep place.

import { type Dataset, finiteSamples, joinSamples, sortedSamples } from "../model/dataset.ts";
import { fromColumns, type Matrix } from "../model/matrix.ts";
import { columnRanges, median, type Range } from "../model/statistics.ts";
import { reservePoints } from "./points.ts";
import type { Sampler } from "./problem.ts";

/** Neighbours that differ by this share of the target's range get a point between them. */
const LARGEST_STEP = 1 / 32;
const MOST_HALVINGS = 24;
const MOST_ADDED = 1024;
const DENSER = 3;

/** A place that takes this many halvings is too narrow for the training samples. Those within this share of the domain are one. */
const NARROW_HALVINGS = 3;
const CLUSTER_SHARE = 1 / 256;

export interface Reserve {
  readonly reserve: Dataset;
  /** The middle of each narrow feature that it came upon. */
  readonly steep: readonly number[];
}

function clusterMiddles(values: readonly number[], reach: number): number[] {
  const clusters: number[][] = [];
  for (const value of values.toSorted((a, b) => a - b)) {
    if (value - (clusters.at(-1)?.at(-1) ?? -Infinity) > reach) clusters.push([]);
    clusters.at(-1)!.push(value);
  }
  return clusters.map(median);
}

/** Points where the target is not finite are left out: a corner may be one, though no other sample is. */
export async function sampleReserve(evaluate: Sampler, box: readonly Range[]): Promise<Reserve> {
  const boundary = reservePoints(box);
  let reserve = finiteSamples({ x: boundary, y: await evaluate(boundary) });
  if (box.length > 1) return { reserve, steep: [] };
  const narrow: number[] = [];
  const steps = columnRanges(reserve.y).map(([low, high]) => LARGEST_STEP * (high - low));
  for (let halving = 0, added = 0; halving < MOST_HALVINGS; halving++) {
    const { x, y } = reserve;
    const middles: number[] = [];
    for (let i = y.columns; i < y.data.length; i++) {
      if (!(Math.abs(y.data[i] - y.data[i - y.columns]) > steps[i % y.columns])) continue;
      const row = Math.floor(i / y.columns);
      middles.push(x.data[row - 1] / 2 + x.data[row] / 2);
    }
    if (middles.length === 0 || (added += middles.length) > MOST_ADDED) break;
    if (halving >= NARROW_HALVINGS) narrow.push(...middles);
    const points = fromColumns([[...new Set(middles)]]);
    reserve = sortedSamples(joinSamples(reserve, finiteSamples({ x: points, y: await evaluate(points) })));
  }
  return { reserve, steep: clusterMiddles(narrow, CLUSTER_SHARE * (box[0][1] - box[0][0])) };
}

/** For one input: points between those of the reserve, where it is far denser than `count` even points would be. */
export function pointsBetween({ x }: Dataset, box: readonly Range[], count: number): Matrix | null {
  if (box.length > 1) return null;
  const widest = (box[0][1] - box[0][0]) / (DENSER * count);
  const middles = Array.from(x.data).flatMap((value, i) =>
    value - x.data[i - 1] < widest ? value / 2 + x.data[i - 1] / 2 : [],
  );
  return middles.length > 0 ? fromColumns([middles]) : null;
}
