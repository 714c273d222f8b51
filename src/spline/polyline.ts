// Points joined by straight segments.

import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import type { Range } from "../model/statistics.ts";

export type Point = readonly [x: number, y: number];
/** At least two points, with x strictly ascending. */
export type Polyline = readonly Point[];

export function slopeBetween(a: Point, b: Point): number {
  return (b[1] - a[1]) / (b[0] - a[0]) + 0;
}

/** The height at `x` of the line through two points. */
export function heightAt(a: Point, b: Point, x: number): number {
  return x === b[0] ? b[1] : a[1] + slopeBetween(a, b) * (x - a[0]);
}

export function slopesOf(line: Polyline): number[] {
  return line.slice(1).map((end, k) => slopeBetween(line[k], end));
}

/** The heights at ascending inputs. */
export function heightsAt(line: Polyline, inputs: readonly number[]): number[] {
  let k = 0;
  return inputs.map((x) => {
    while (k + 2 < line.length && x > line[k + 1][0]) k++;
    return heightAt(line[k], line[k + 1], x);
  });
}

export function evenlySpaced([low, high]: Range, segments: number): number[] {
  const inputs = Array.from({ length: segments }, (_, k) => low + ((high - low) * k) / segments);
  return [...new Set([...inputs, high])];
}

/** Sorts the samples, and drops exact repeats. */
export function polylineOf({ x, y }: Dataset): Polyline {
  const sorted = Array.from(x.data, (input, i): Point => [input + 0, y.data[i] + 0]).toSorted((a, b) => a[0] - b[0]);
  const line = sorted.filter(([input, output], k) => {
    if (k === 0 || sorted[k - 1][0] !== input) return true;
    if (sorted[k - 1][1] === output) return false;
    throw new InputError(
      `x = ${input} is repeated with different y (${sorted[k - 1][1]} and ${output}). Keep one y for each x, or use fit for noisy data.`,
    );
  });
  if (line.length < 2) throw new InputError("A spline needs at least two points with different x.");
  return line;
}

/** For each segment, the most by which rounding, in its weights and in evaluating it, parts the network from the line. */
export function roundingAllowances(line: Polyline): number[] {
  const slopes = slopesOf(line);
  let steepness = 0;
  let size = Math.abs(line[0][1]);
  return slopes.map((slope, k) => {
    steepness += Math.abs(slope - (slopes[k - 1] ?? 0));
    size += steepness * (line[k + 1][0] - line[k][0]);
    // A sum of k terms, in any order, is off by under k·ε/2 of their summed magnitudes; the weights add a few ε more.
    const rounding = (k / 2 + 8) * Number.EPSILON * size;
    const underflow = size > 0 || line[k + 1][1] !== 0 ? (k + 1) * Number.MIN_VALUE : 0;
    return rounding + underflow * (1 + (line[k + 1][0] - line[0][0]));
  });
}
