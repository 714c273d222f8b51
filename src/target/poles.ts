import type { Dataset } from "../model/dataset.ts";
import { type Matrix, rowOf, toMatrix } from "../model/matrix.ts";
import { largestMagnitude, lowest, type Range } from "../model/statistics.ts";

const ROUNDS = 44;
/** How far above every sample a value must climb to be taken for a pole. */
const GROWTH = 1e6;

/**
 * Climbs from the sample of largest magnitude with ever shorter steps along each input. A bounded function
 * levels off; next to a pole the value keeps growing. Returns the place, or null.
 */
export async function suspectedPole(
  evaluate: (x: Matrix) => Promise<Matrix>,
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
