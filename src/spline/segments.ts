// A spline as a table of segments, which generated code searches instead of summing every unit.

import { type CodeCheck, type CodeError, fromProof, roundingFor } from "../bound/code.ts";
import { proveGap } from "../bound/prove.ts";
import { type Network, networkOf } from "../model/network.ts";
import { halfUlp, type Precision, ROUND } from "../model/precision.ts";
import { type Point, roundingAllowances } from "./polyline.ts";

/** From `knot` on, the spline is value + slope·(x − knot). The first segment is the level stretch before the second. */
export interface Segment {
  readonly knot: number;
  readonly value: number;
  readonly slope: number;
}

/** Null unless the network is laid out as `networkThrough` does it, with two units or more. */
export function segmentsOf({ layers, scaling, encoding }: Network): Segment[] | null {
  const [units, output] = layers;
  const isLaidOut =
    layers.length === 2 &&
    !scaling &&
    !encoding &&
    layers.every(({ gains, amplitudes }) => !gains && !amplitudes) &&
    units.activation === "relu" &&
    output.activation === "identity" &&
    output.weights.length === 1 &&
    units.weights.length > 1 &&
    units.weights.every((row) => row.length === 1 && row[0] === 1) &&
    units.biases?.every((bias, k, all) => k === 0 || bias < all[k - 1]);
  if (!isLaidOut) return null;
  const segments = [{ knot: 0 - units.biases![0], value: output.biases?.[0] ?? 0, slope: 0 }];
  for (const [k, change] of output.weights[0].entries()) {
    const [last, knot] = [segments[k], 0 - units.biases![k]];
    segments.push({ knot, value: heightOn(last, knot), slope: last.slope + change });
  }
  return segments;
}

function heightOn({ knot, value, slope }: Segment, x: number): number {
  return value + slope * (x - knot);
}

/** Each starts on its own line, wherever its knot is rounded to. */
export function roundedSegments(segments: readonly Segment[], precision: Precision): Segment[] {
  const round = ROUND[precision];
  return segments.map((segment) => {
    const knot = round(segment.knot);
    return { knot, value: round(heightOn(segment, knot)), slope: round(segment.slope) };
  });
}

/** The steps that code takes once it has found a segment. */
export function networkOn({ knot, value, slope }: Segment): Network {
  return networkOf([
    { weights: [[1]], biases: [0 - knot], activation: "identity" },
    { weights: [[slope]], biases: [value], activation: "identity" },
  ]);
}

/** Bisection takes these steps, in this order, whenever the knot that one reaches is not beyond x. */
export function searchSteps(count: number): number[] {
  const steps = [1];
  while (2 * steps[0] < count) steps.unshift(2 * steps[0]);
  return steps;
}

export function segmentAt(segments: readonly Segment[], x: number): Segment {
  return segments[searchSteps(segments.length).reduce((k, step) => (segments[k + step]?.knot <= x ? k + step : k), 0)];
}

/**
 * Each segment is proven by itself, so the work is linear. With `isSummed`, the code is the float64 network itself. It
 * yields the percentage that is done.
 */
export function* segmentsError(
  exact: readonly Segment[],
  check: CodeCheck,
  isSummed: boolean,
): Generator<number, CodeError> {
  const {
    reference,
    domain: [[low, high]],
    relative,
    rounding: { precision },
  } = check;
  const written = roundedSegments(exact, precision);
  const end = Math.max(high, exact.at(-1)!.knot);
  const line = [
    ...exact.slice(1).map(({ knot, value }): Point => [knot, value]),
    [end, heightOn(exact.at(-1)!, end)] as const,
  ];
  const sums = isSummed ? [0, ...roundingAllowances(line)] : [];
  let worst: CodeError = { most: 0, proven: true, witness: [low] };
  for (const [k, segment] of written.entries()) {
    const [from, to] = [k === 0 ? low : Math.max(low, segment.knot), Math.min(high, written[k + 1]?.knot ?? high)];
    if (!(from < to)) continue;
    const isOwnGap = "layers" in reference;
    // Rounding can carry an input across a knot, to where the slope is another.
    const turn = Math.max(
      ...exact.slice(Math.max(0, k - 1), k + 2).map(({ slope }) => Math.abs(slope - exact[k].slope)),
    );
    const extra = (sums[k] ?? 0) + (isOwnGap ? turn * halfUlp(Math.max(-from, to), precision) : 0);
    const prove = function* (limit?: number): Generator<number, CodeError> {
      const options = { relative, limit, decideOnly: true, rounding: roundingFor(check) };
      const proof = proveGap(networkOn(segment), isOwnGap ? networkOn(exact[k]) : reference, [[from, to]], options);
      let state = proof.next();
      for (; !state.done; state = proof.next()) yield Math.floor((100 * k) / written.length);
      return fromProof(state.value, limit);
    };
    let here = yield* prove(worst.most - extra);
    if (!here.proven || here.most + extra > worst.most) here = yield* prove();
    const proven = worst.proven && here.proven;
    worst = here.most + extra > worst.most ? { ...here, most: here.most + extra, proven } : { ...worst, proven };
    yield Math.floor((100 * k) / written.length);
  }
  return worst;
}
