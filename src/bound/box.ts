// Boxes of inputs: their models, their points and their halves. An input on a log scale is treated by its logarithm.

import { portableMath } from "../engine/math.ts";
import type { Range } from "../model/statistics.ts";
import { UNARY_RULES } from "./functions.ts";
import { monotone, negate } from "./interval.ts";
import { apply, coordinate, type Model, negated, type Space } from "./taylor.ts";

export interface Side {
  readonly range: Range;
  readonly isLog: boolean;
}

export type Box = readonly Side[];

/** Across a narrower side the logarithm is all but straight, and would only add rounding. */
const LEAST_LOG_RATIO = 1.01;

function isGeometric({ range: [low, high], isLog }: Side): boolean {
  return isLog && Math.max(high / low, low / high) > LEAST_LOG_RATIO;
}

export function inputsOver(space: Space, box: Box): Model[] {
  return box.map((side, axis) => {
    const { range } = side;
    if (!isGeometric(side)) return coordinate(space, axis, range);
    const logarithm = coordinate(space, axis, monotone(portableMath().log, range[0] > 0 ? range : negate(range)));
    const size = apply(UNARY_RULES.exp, logarithm);
    // A negative input's coordinate follows its magnitude, here and in `pointAlong`.
    return { ...(range[0] > 0 ? size : negated(size)), range, logarithm: withRounding(logarithm) };
  });
}

/** Allows for the core's own logarithm. */
function withRounding(logarithm: Model): Model {
  const [low, high] = monotone((value) => value, logarithm.range);
  return { ...logarithm, error: Math.max(logarithm.range[0] - low, high - logarithm.range[1]) };
}

/** The input where a side's coordinate is t, from −1 to 1. */
export function pointAlong(side: Side, t: number): number {
  const { exp, log } = portableMath();
  const [low, high] = side.range;
  const geometric = isGeometric(side);
  const [from, to] = geometric && low < 0 ? [high, low] : [low, high];
  if (Math.abs(t) === 1) return t < 0 ? from : to;
  const between = (a: number, b: number): number => (a / 2) * (1 - t) + (b / 2) * (1 + t);
  const value = geometric ? Math.sign(low) * exp(between(log(Math.abs(from)), log(Math.abs(to)))) : between(low, high);
  return Math.min(high, Math.max(low, value));
}

export function cornersOf(box: Box): number[][] {
  return Array.from({ length: 1 << box.length }, (_, i) => box.map(({ range }, k) => range[(i >> k) & 1]));
}

/** Null if no float64 lies within the side. */
export function halves(box: Box, axis: number): Box[] | null {
  const { range, isLog } = box[axis];
  const middle = pointAlong(box[axis], 0);
  if (!(middle > range[0] && middle < range[1])) return null;
  return [box.with(axis, { range: [range[0], middle], isLog }), box.with(axis, { range: [middle, range[1]], isLog })];
}
