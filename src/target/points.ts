// Where a function is sampled: points to train on, and denser ones that are never trained on.

import { portableMath } from "../engine/math.ts";
import { Random } from "../engine/random.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Range } from "../model/statistics.ts";

function pointsAt(ranges: readonly Range[], rows: number, fraction: (row: number, input: number) => number): Matrix {
  const columns = ranges.length;
  const data = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let k = 0; k < columns; k++) {
      const share = fraction(i, k);
      data[i * columns + k] = share === 1 ? ranges[k][1] : ranges[k][0] + share * (ranges[k][1] - ranges[k][0]);
    }
  }
  return { rows, columns, data };
}

export function defaultSampleCount(inputs: number): number {
  return inputs === 1 ? 256 : Math.min(256 * inputs, 2048);
}

/** An even grid with both ends for one input. For more, an additive recurrence that fills the box evenly. */
export function trainingPoints(ranges: readonly Range[], count: number): Matrix {
  if (ranges.length === 1) return pointsAt(ranges, count, (i) => i / (count - 1));
  // The steps are powers of 1/g, where g^(inputs + 1) = g + 1: the golden ratio's kin in higher dimensions.
  const { pow } = portableMath();
  let g = 2;
  for (let i = 0; i < 50; i++) g = pow(1 + g, 1 / (ranges.length + 1));
  const steps = ranges.map((_, k) => pow(g, -(k + 1)));
  return pointsAt(ranges, count, (i, k) => (0.5 + (i + 1) * steps[k]) % 1);
}

/** For one input, the midpoints of 2ᵏ cells, which no coarser grid shares. For more, random points. */
export function holdoutPoints(ranges: readonly Range[], trained: number): Matrix {
  let count = ranges.length === 1 ? 2048 : 4096;
  while (count < trained) count *= 2;
  if (ranges.length === 1) return pointsAt(ranges, count, (i) => (i + 0.5) / count);
  const random = new Random("holdout");
  return pointsAt(ranges, count, () => random.uniform());
}

const MOST_SLICES = 6;

/** For each of the first few inputs, a line along it through the middle of the domain. */
export function slicePoints(domain: readonly Range[]): Matrix[] {
  const count = domain.length === 1 ? 321 : 61;
  return domain
    .slice(0, MOST_SLICES)
    .map((_, along) => pointsAt(domain, count, (i, k) => (k === along ? i / (count - 1) : 0.5)));
}
