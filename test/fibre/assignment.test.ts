import { expect, test } from "vitest";
import { bestAssignment } from "../../src/fibre/assignment.ts";
import { sum, times, uniform } from "../support/networks.ts";

const permutations = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, k) => permutations(items.toSpliced(k, 1)).map((rest) => [item, ...rest]));

test.each(times(24, (i) => i))("no permutation gains more, case %i", (seed) => {
  const [random, order] = [uniform(seed), 1 + (seed % 6)];
  const gains = Float64Array.from(times(order * order, () => Math.round(4 * random())));
  const total = (columns) => sum(Array.from(columns, (column, row) => gains[row * order + column]));
  const found = bestAssignment(gains, order);
  expect([new Set(found).size, total(found)]).toEqual([
    order,
    Math.max(...permutations(times(order, (k) => k)).map(total)),
  ]);
});
