// Helps a hand or an arrow key to stay on the lines that keep the function.

import type { Point } from "../shared/plane.tsx";
import { distance, EDGE, keeps, STEP, type Weights } from "./weights.ts";

/** Which two weights a point shows, by their places in the list. */
export type Axes = readonly [number, number];

/** Silent units move along an axis, and matching or opposite ones along a diagonal. */
const DIRECTIONS: readonly Point[] = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];
/** How far from a line a pointer is still drawn to it. */
const MAGNET = 1.5 * STEP;

export function pointOf(weights: Weights, [x, y]: Axes): Point {
  return [weights[x], weights[y]];
}

export function placed(weights: Weights, [x, y]: Axes, point: Point): Weights {
  return weights.with(x, point[0]).with(y, point[1]);
}

/** The grid positions, in order, on each line through `at` along which the function stays `curve`. */
export function freeLines(curve: readonly number[], at: Weights, axes: Axes, edge = EDGE): Weights[][] {
  const [x, y] = pointOf(at, axes);
  const span = (2 * EDGE) / STEP;
  return DIRECTIONS.flatMap(([right, up]) => {
    const after = (steps: number): Weights => placed(at, axes, [x + steps * STEP * right, y + steps * STEP * up]);
    if (!keeps(curve, [at, after(1)])) return [];
    const line = Array.from({ length: 2 * span + 1 }, (_, k) => after(k - span));
    return [line.filter((weights) => weights.every((weight) => Math.abs(weight) <= edge))];
  });
}

function nearest(routes: readonly Weights[][], wanted: Weights): Weights[] {
  const miss = (route: readonly Weights[]): number => distance(route[route.length - 1], wanted);
  const close = routes.filter((route) => miss(route) <= MAGNET);
  return close.toSorted((first, second) => miss(first) - miss(second))[0] ?? [wanted];
}

/** Where an arrow key leads: along a free line if one runs its way, and otherwise straight on. At the line's end, nowhere. */
export function steerKey(curve: readonly number[], at: Weights, axes: Axes, wanted: Weights): Weights[] {
  const pressed = axes.find((place) => wanted[place] !== at[place]);
  if (pressed === undefined) return [];
  const ahead = freeLines(curve, at, axes, Infinity)
    .flat()
    .filter((to) => to[pressed] === wanted[pressed]);
  return nearest(
    ahead.map((to) => [to]),
    wanted,
  ).filter((to) => to.every((weight) => Math.abs(weight) <= EDGE));
}

/** Where a drag leads: to a free line near the pointer, round a close corner if need be, and otherwise to the pointer. */
export function steerPointer(curve: readonly number[], at: Weights, axes: Axes, wanted: Weights): Weights[] {
  const corners = freeLines(curve, at, axes)
    .flat()
    .filter((corner) => distance(at, corner) <= 2 * STEP);
  const routes = [at, ...corners].flatMap((corner) =>
    freeLines(curve, corner, axes)
      .flat()
      .map((to) => [corner, to]),
  );
  return nearest(routes, wanted);
}
