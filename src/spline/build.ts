// Chooses a spline's knots, for points or for a curve, and bounds its error.

import type { Bound } from "../bound/prove.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { brief } from "../model/text.ts";
import { gapAtPoints, overallBound } from "./gap.ts";
import { evenlySpaced, heightsAt, type Point, type Polyline, roundingAllowances } from "./polyline.ts";
import { simplified } from "./simplify.ts";
import { type Sampler, traced, TRACING_SHARE } from "./trace.ts";

interface Goal {
  readonly segments?: number;
  readonly tolerance?: number;
}

export interface Built {
  readonly line: Polyline;
  readonly bound: Bound;
}

export interface Curve {
  readonly sample: Sampler;
  /** The first samples, from one end of the domain to the other. */
  readonly grid: Polyline;
  /** A bound for each segment; null for a function, which can only be sampled. */
  readonly prove: ((line: Polyline) => Promise<Bound[]>) | null;
}

/** A proven bound may be 1% above the true gap, and the samples may be off the curve. */
const CORRIDOR_SHARE = 0.989 - TRACING_SHARE;
const MOST_ROUNDS = 40;

/** Leaves room for the network's rounding. */
function fewestSegments(points: Polyline, tolerance: number): Polyline {
  const rounding = roundingAllowances(simplified(points, tolerance)).at(-1)!;
  if (!(rounding < tolerance / 4)) {
    throw new InputError(
      `The tolerance is too close to the network's own rounding, which may reach ${brief(rounding)}. Raise --tolerance.`,
    );
  }
  const line = simplified(points, tolerance - 2 * rounding);
  checkLimit("segments", line.length - 1, "segments", "Raise --tolerance.");
  return line;
}

function evenInputs(points: Polyline, segments: number): number[] {
  return evenlySpaced([points[0][0], points.at(-1)![0]], segments);
}

export function splineOfPoints(points: Polyline, { segments, tolerance }: Goal): Built {
  if (segments !== undefined) {
    const inputs = evenInputs(points, segments);
    const line = heightsAt(points, inputs).map((y, k): Point => [inputs[k], y]);
    return { line, bound: gapAtPoints(line, points) };
  }
  if (tolerance === undefined) return { line: points, bound: gapAtPoints(points, points) };
  for (let corridor = tolerance, cut = 1e-9; ; corridor *= 1 - cut, cut = Math.min(0.5, 10 * cut)) {
    const line = fewestSegments(points, corridor);
    const bound = gapAtPoints(line, points);
    if (bound.upper <= tolerance) return { line, bound };
  }
}

function unproven(sampled: Bound): Bound {
  return { ...sampled, upper: null, problem: "a function can only be sampled" };
}

export async function evenSpline({ sample, grid, prove }: Curve, segments: number): Promise<Built> {
  const line = await sample(evenInputs(grid, segments));
  if (prove) return { line, bound: overallBound(await prove(line)) };
  const points = await sample(evenInputs(grid, Math.max(grid.length, 16 * segments)));
  return { line, bound: unproven(gapAtPoints(line, points)) };
}

/** Where the proof finds what the samples missed, such as a narrow spike, that place is sampled and the knots chosen again. */
export async function splineWithin({ sample, grid, prove }: Curve, tolerance: number): Promise<Built> {
  let points = grid;
  let corridor = CORRIDOR_SHARE * tolerance;
  for (let round = 1; ; round++) {
    points = await traced(sample, points, tolerance);
    const { line, bound: sampled } = splineOfPoints(points, { tolerance: corridor });
    if (!prove) return { line, bound: unproven(sampled) };
    const bounds = await prove(line);
    const bound = overallBound(bounds);
    if (bound.upper !== null && bound.upper <= tolerance) return { line, bound };
    const missed = bounds.filter(({ lower }) => lower > tolerance).length;
    if (bound.upper === null || round === MOST_ROUNDS || (bound.problem && missed === 0)) {
      throw new InputError(
        `The tolerance could not be proven: ${bound.problem ?? "the target has too much fine detail"}. Change the domain or --tolerance, or use --segments.`,
      );
    }
    const known = new Set(points.map(([x]) => x));
    const witnesses = new Set(bounds.filter(({ upper }) => upper! > tolerance).map(({ witness }) => witness[0]));
    const fresh = [...witnesses].filter((x) => !known.has(x));
    if (fresh.length > 0) points = [...points, ...(await sample(fresh))].toSorted((a, b) => a[0] - b[0]);
    if (missed === 0 || fresh.length === 0) corridor *= 0.99;
  }
}
