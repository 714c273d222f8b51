// How far the network of a polyline is from its target.

import { type Bound, proveGap } from "../bound/prove.ts";
import { networkOf } from "../model/network.ts";
import type { Formula } from "../target/expression.ts";
import { heightsAt, type Polyline, roundingAllowances, slopesOf } from "./polyline.ts";

/** A bound for each segment, up to the first that has none. Each is proven for its own line, so the work is linear. */
export function* proveSegments(line: Polyline, formula: Formula): Generator<number, Bound[]> {
  const allowances = roundingAllowances(line);
  const bounds: Bound[] = [];
  for (const [k, slope] of slopesOf(line).entries()) {
    const [x, y] = line[k];
    const straight = networkOf([{ weights: [[slope]], biases: [y], activation: "identity" }], {
      inputMean: [x],
      inputScale: [1],
      outputMean: [0],
      outputScale: [1],
    });
    const proof = proveGap(straight, formula, [[x, line[k + 1][0]]]);
    let state = proof.next();
    for (; !state.done; state = proof.next()) yield k;
    const { lower, upper } = state.value;
    bounds.push({
      ...state.value,
      lower: Math.max(0, lower - allowances[k]),
      upper: upper === null ? null : (upper + allowances[k]) * (1 + Number.EPSILON),
    });
    if (upper === null) break;
  }
  return bounds;
}

export function overallBound(bounds: readonly Bound[]): Bound {
  const { lower, witness } = bounds.reduce((a, b) => (b.lower > a.lower ? b : a));
  const { upper, problem } = bounds.reduce((a, b) => ((b.upper ?? Infinity) > (a.upper ?? Infinity) ? b : a));
  return { lower, upper, witness, problem };
}

/** The gap at the given points only. */
export function gapAtPoints(line: Polyline, points: Polyline): Bound & { readonly upper: number } {
  const heights = heightsAt(
    line,
    points.map(([x]) => x),
  );
  const gaps = points.map(([, y], k) => Math.abs(y - heights[k]));
  const worst = gaps.reduce((best, gap, k) => (gap > gaps[best] ? k : best), 0);
  const rounding = roundingAllowances(line).at(-1)!;
  return {
    lower: Math.max(0, gaps[worst] - rounding),
    upper: (gaps[worst] + rounding) * (1 + Number.EPSILON),
    witness: [points[worst][0]],
    problem: null,
  };
}
