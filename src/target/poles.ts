import type { Dataset } from "../model/dataset.ts";
import { type Matrix, rowOf, toMatrix, toRows } from "../model/matrix.ts";
import { largestMagnitude, lowest, type Range } from "../model/statistics.ts";
import type { Sampler } from "./problem.ts";

const ROUNDS = 44;
/** How far above every sample a value must climb to be taken for a pole. */
const GROWTH = 1e6;

/**
 * Climbs from the sample of largest magnitude with ever shorter steps along each input. A bounded function
 * levels off; next to a pole the value keeps growing. Returns the place, or null.
 */
export async function suspectedPole(
  evaluate: Sampler,
  samples: Dataset,
  ranges: readonly Range[],
): Promise<number[] | null> {
  const size = (values: Matrix, row: number): number => largestMagnitude(rowOf(values, row)) || 0;
  const highest = (values: Matrix): number => lowest(new Uint8Array(values.rows).keys(), (row) => -size(values, row))!;
  const start = highest(samples.y);
  let point = Array.from(rowOf(samples.x, start));
  let reach = ranges.length === 1 ? 1 / samples.x.rows : 1 / 8;
  for (let round = 0; round < ROUNDS; round++, reach /= 2) {
    const nearby = ranges.flatMap(([low, high], k) =>
      [-1, -0.5, 0, 0.5, 1].map((step) =>
        point.with(k, Math.min(high, Math.max(low, point[k] + step * reach * (high - low)))),
      ),
    );
    const values = await evaluate(toMatrix(nearby, "x"));
    const best = highest(values);
    point = nearby[best];
    if (round === ROUNDS - 1 && size(values, best) > GROWTH * size(samples.y, start)) return point;
  }
  return null;
}

/** Where along the segment between two points `keepsFirst` leads, by bisection. Gives the last two points and their values. */
async function bisect(
  evaluate: Sampler,
  ends: readonly (readonly number[])[],
  keepsFirst: (values: Matrix) => boolean,
): Promise<Dataset> {
  let [a, b] = ends;
  for (let round = 0; round < ROUNDS; round++) {
    const middle = a.map((value, k) => value / 2 + b[k] / 2);
    if (keepsFirst(await evaluate(toMatrix([a, middle, b], "x")))) b = middle;
    else a = middle;
  }
  const x = toMatrix([a, b], "x");
  return { x, y: await evaluate(x) };
}

/** Where an output is 0, changes sign, or falls as a pole rises. Returns the place, or null. */
export async function suspectedZero(
  evaluate: Sampler,
  samples: Dataset,
  ranges: readonly Range[],
): Promise<number[] | null> {
  const { x, y } = samples;
  const pointOf = (i: number): number[] => Array.from(rowOf(x, Math.floor(i / y.columns)));
  if (y.data.includes(0)) return pointOf(y.data.indexOf(0));
  const turned = y.data.findIndex((value, i) => value > 0 !== y.data[i % y.columns] > 0);
  if (turned >= 0) {
    const k = turned % y.columns;
    const ends = await bisect(
      evaluate,
      [pointOf(k), pointOf(turned)],
      ({ data }) => data[k] > 0 !== data[y.columns + k] > 0,
    );
    // At a jump or a pole the sign changes with no zero.
    if (GROWTH * Math.abs(ends.y.data[k]) < Math.abs(y.data[k] - y.data[turned])) return Array.from(rowOf(ends.x, 0));
  }
  const reciprocal = (values: Matrix): Matrix => ({ ...values, data: values.data.map((value) => 1 / value) });
  return suspectedPole(async (points) => reciprocal(await evaluate(points)), { x, y: reciprocal(y) }, ranges);
}

/** Shares of the domain's width: how far from a point a jump is looked for. */
const JUMP_REACHES = [1 / 16, 1 / 1024];

/** A step is a jump if it keeps this share of its height over a stretch this many times as wide. */
const JUMP = { widening: 1024, share: 0.9 };

/** The two sides of each jump that is found near a point, along each axis. */
export async function jumpsNear(
  evaluate: Sampler,
  point: readonly number[],
  ranges: readonly Range[],
): Promise<Dataset[]> {
  const change = (values: Matrix, row: number): number =>
    largestMagnitude(rowOf(values, row + 1).map((value, k) => value - rowOf(values, row)[k]));
  const around = (centre: readonly number[], k: number, reach: number): number[][] =>
    [-reach, reach].map((step) => centre.with(k, Math.min(ranges[k][1], Math.max(ranges[k][0], centre[k] + step))));
  const jumps: Dataset[] = [];
  for (const [k, [low, high]] of ranges.entries()) {
    for (const reach of JUMP_REACHES) {
      const sides = await bisect(
        evaluate,
        around(point, k, reach * (high - low)),
        (values) => change(values, 0) > change(values, 1),
      );
      const [from, to] = toRows(sides.x);
      const across = async (gaps: number): Promise<Dataset> => {
        const x = toMatrix(around(from, k, gaps * (to[k] - from[k])), "x");
        return { x, y: await evaluate(x) };
      };
      // A little beyond the ends, since a value at the jump itself, such as sign(0), may lie between its sides.
      const [near, wider] = [await across(2), await across(JUMP.widening)];
      if (change(near.y, 0) > JUMP.share * change(wider.y, 0)) jumps.push(near);
    }
  }
  return jumps;
}
