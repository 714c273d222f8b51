// The polyline with the fewest segments that stays within a vertical distance of another.

import { heightAt, type Point, type Polyline, slopeBetween } from "./polyline.ts";

/** Keeps some of the points, each as far from the one before as the tolerance allows. */
function throughPoints(line: Polyline, tolerance: number): Polyline {
  const kept = [line[0]];
  for (let from = 0; from < line.length - 1;) {
    const start = line[from];
    let [least, most] = [-Infinity, Infinity];
    for (let k = ++from; k < line.length && least <= most; k++) {
      const slope = slopeBetween(start, line[k]);
      if (slope >= least && slope <= most) from = k;
      const play = tolerance / (line[k][0] - start[0]);
      [least, most] = [Math.max(least, slope - play), Math.min(most, slope + play)];
    }
    kept.push(line[from]);
  }
  return kept;
}

type Line = readonly [Point, Point];

/** The ceiling (sign 1) or floor (sign −1) of the corridor, as one segment sees it. */
interface Wall {
  readonly sign: number;
  /** The convex hull of its corners. Those before `first` can no longer be touched. */
  hull: Point[];
  first: number;
  /** The line that heads furthest towards this wall: from a corner of the other wall through one of this. */
  extreme: Line | null;
}

/** Positive if the point lies past the line, on the wall's side. */
function beyond({ sign }: Wall, [a, b]: Line, [x, y]: Point): number {
  return sign * (y - heightAt(a, b, x));
}

function extendHull(wall: Wall, corner: Point): void {
  const { hull } = wall;
  while (hull.length - wall.first > 1 && beyond(wall, [hull.at(-2)!, corner], hull.at(-1)!) >= 0) hull.pop();
  hull.push(corner);
}

function addCorner(wall: Wall, other: Wall, corner: Point): void {
  if (wall.extreme && beyond(wall, wall.extreme, corner) >= 0) return;
  const pivots = other.hull;
  const lean = (k: number): number =>
    k < pivots.length && pivots[k][0] < corner[0] ? wall.sign * slopeBetween(pivots[k], corner) : Infinity;
  while (lean(other.first + 1) < lean(other.first)) other.first++;
  wall.extreme = [pivots[other.first], corner];
  extendHull(wall, corner);
}

/** Where two lines cross, known to be between two inputs. The point is on the first. */
function crossing(a: Line, b: Line, from: number, to: number): Point {
  const [before, after] = [from, to].map((x) => heightAt(...a, x) - heightAt(...b, x));
  const x = Math.min(to, from + (to - from) * Math.max(0, before / (before - after) || 0));
  return [x, heightAt(...a, x)];
}

/**
 * Knots anywhere in the corridor, by Imai and Iri's method, in linear time. When no line gets further, the one that
 * got furthest is kept, and its last stretch across the corridor is a window that the next line must cross.
 */
function throughCorridor(line: Polyline, tolerance: number): Polyline {
  const corner = ({ sign }: Pick<Wall, "sign">, k: number): Point => [line[k][0], line[k][1] + sign * tolerance];
  const walls = [1, -1].map((sign): Wall => ({ sign, hull: [corner({ sign }, 0)], first: 0, extreme: null }));
  const sides = [walls, walls.toReversed()];
  const knots: Point[] = [];
  let window: Line | null = null;
  const keep = (chosen: Line): void => {
    const knot: Point = window
      ? crossing(chosen, window, window[0][0], window[1][0])
      : [line[0][0], heightAt(...chosen, line[0][0])];
    if (knots.length === 0 || knot[0] > knots.at(-1)![0]) knots.push(knot);
  };
  for (let k = 1; k < line.length; k++) {
    for (const [wall, other] of sides) {
      const { extreme } = wall;
      if (!extreme || beyond(wall, extreme, corner(other, k)) <= 0) continue;
      keep(extreme);
      const exit = crossing(extreme, [corner(other, k - 1), corner(other, k)], line[k - 1][0], line[k][0]);
      const touch = extreme[1];
      // Rounding can put the exit on a corner, and a window needs a width.
      const inside = exit[0] > touch[0] && exit[0] < line[k][0];
      window = inside ? [touch, exit] : [touch, corner(other, k)];
      Object.assign(other, { hull: [inside ? exit : corner(other, k - 1)], first: 0, extreme: window });
      Object.assign(wall, { hull: [touch], first: 0, extreme: null });
      let passed = k;
      while (line[passed - 1][0] > touch[0]) passed--;
      for (; passed < k; passed++) extendHull(wall, corner(wall, passed));
      break;
    }
    for (const [wall, other] of sides) addCorner(wall, other, corner(wall, k));
  }
  const midway = (x: number): Point => [x, (heightAt(...walls[0].extreme!, x) + heightAt(...walls[1].extreme!, x)) / 2];
  const end = midway(line.at(-1)![0]);
  keep([midway(walls[0].extreme![0][0]), end]);
  return knots.at(-1)![0] < end[0] ? [...knots, end] : knots;
}

/** The knots leave the given line only if that saves segments. Rounding can upset exact ties, so check the result. */
export function simplified(line: Polyline, tolerance: number): Polyline {
  const [onLine, free] = [throughPoints(line, tolerance), throughCorridor(line, tolerance)];
  return free.length < onLine.length ? free : onLine;
}
