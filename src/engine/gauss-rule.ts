import type { Dataset } from "../model/dataset.ts";
import { firstNonFinite } from "../model/matrix.ts";
import { columnRanges, sum } from "../model/statistics.ts";
import { withCore } from "./core.ts";
import { readMatrix, viewMatrix } from "./transfer.ts";

/**
 * For one input and one column of weights: `count` samples on which any polynomial of lower degree has the same mean
 * squared error as on the data. Null if the data has too few distinct inputs.
 */
export function gaussRule({ x, y, weights }: Dataset, count: number): Dataset | null {
  const { rows, columns } = y;
  const [[low, high]] = columnRanges(x);
  const [middle, radius] = [low / 2 + high / 2, high / 2 - low / 2];
  const total = weights ? sum(weights.data) : rows;
  // Values are taken from the first, so that a large offset costs no digits.
  const origins = y.data.slice(0, columns);
  return withCore((core) => {
    const points = core.newMatrix(2 + columns, rows);
    const given = viewMatrix(core, points);
    for (let n = 0, { values, stride } = given; n < rows; n++) {
      values[n] = (x.data[n] - middle) / radius;
      values[stride + n] = Math.sqrt((weights ? weights.data[n] : 1) / total);
      for (let k = 0; k < columns; k++) values[(2 + k) * stride + n] = y.data[n * columns + k] - origins[k];
    }
    const address = core.gaussRule(points, count);
    if (!address) return null;
    const { data: rule } = readMatrix(core, address, 2 + columns, count);
    const { values: left, stride } = viewMatrix(core, points);
    const unexplained = Array.from(origins, (_, k) => {
      let squares = 0;
      for (let at = (2 + k) * stride, n = 0; n < rows; n++) squares += left[at + n] * left[at + n];
      return (squares * total) / rows;
    });
    if (firstNonFinite(rule) >= 0 || !Number.isFinite(sum(unexplained))) return null;
    const matrix = (width: number, entry: (node: number, k: number) => number): Dataset["x"] => ({
      rows: count,
      columns: width,
      data: new Float64Array(count * width).map((_, i) => entry(Math.floor(i / width), i % width)),
    });
    return {
      x: matrix(1, (node) => middle + radius * rule[node]),
      y: matrix(columns, (node, k) => origins[k] + rule[(2 + k) * count + node]),
      weights: matrix(1, (node) => (rule[count + node] * rule[count + node] * count * total) / rows),
      unexplained,
    };
  });
}
