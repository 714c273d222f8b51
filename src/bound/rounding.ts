// The most by which rounding can move the outputs of generated code, by running error analysis over intervals. It holds
// in any order of summation, with or without fused multiplication.

import { type Arithmetic, forward } from "../model/forward.ts";
import type { Network } from "../model/network.ts";
import { binade, halfUlp, type Precision, ROUND, roundoff } from "../model/precision.ts";
import { callsOf, type LibraryFunction, type Operations, UNITS } from "../model/units.ts";
import { activationRule, UNARY_RULES } from "./functions.ts";
import {
  add,
  exactly,
  hull,
  type Interval,
  magnitude,
  mignitude,
  multiply,
  negate,
  reciprocal,
  square,
} from "./interval.ts";
import { variable } from "./series.ts";

/** What is assumed of the code's arithmetic, besides that +, × and ÷ round to the nearest. */
export interface Rounding {
  readonly precision: Precision;
  /** A library function is within this many units in the last place. */
  readonly ulps: number;
  /** Results under this size may be off by as much as it may, exp's aside. Vectorised runtimes and GPUs need 1. */
  readonly floor: number;
  /** Whether the inputs, or the weights, are yet to be rounded. */
  readonly roundsInputs?: boolean;
  readonly roundsWeights?: boolean;
}

export const FLOAT64: Rounding = { precision: "float64", ulps: 64, floor: 1 };
export const C_FLOAT32: Rounding = { precision: "float32", ulps: 4, floor: 0 };
/** The weakest that any format assumes, so a network that is within a tolerance here is so in all. */
export const ANY_FLOAT32: Rounding = { ...C_FLOAT32, floor: 1 };

/** An exact quantity, and how far the computed one can be from it: absolutely, and as a share of it. */
interface Rounded {
  readonly range: Interval;
  readonly error: number;
  readonly share: number;
}

/** Covers products of errors, double rounding, and the rounding of this analysis. */
const SLACK = 1.001;

const reach = ({ range, error }: Rounded): Interval => [range[0] - error, range[1] + error];
const sizeOf = ({ range, error }: Rounded): number => magnitude(range) + error;
const exact = (range: Interval): Rounded => ({ range, error: 0, share: 0 });
/** A factor of 0 cancels even an unbounded error. */
const scaled = (factor: number, error: number): number => (factor === 0 || error === 0 ? 0 : factor * error);

function operationsFor({ precision, ulps, floor }: Rounding): Operations<Rounded> & { slipOf(size: number): number } {
  const unit = roundoff(precision);
  const slipOf = (size: number): number => 2 * ulps * halfUlp(size, precision);
  /** `error` and `share` are what the operands pass on. */
  const rounded = (range: Interval, error: number, share: number): Rounded => {
    const passed = Math.min(error, share < 1e-4 ? scaled(SLACK * share, magnitude(range)) : Infinity);
    return { range, error: passed + halfUlp(magnitude(range) + passed, precision), share: share + unit };
  };
  return {
    slipOf,
    constant: (value) => ({ range: exactly(value), error: Math.abs(ROUND[precision](value) - value), share: unit }),
    negated: (a) => ({ ...a, range: negate(a.range) }),
    plus: (a, b) =>
      rounded(
        add(a.range, b.range),
        a.error + b.error,
        a.range[0] >= 0 && b.range[0] >= -1e-290 ? Math.max(a.share, b.share) : Infinity,
      ),
    times: (a, b) =>
      rounded(
        a === b ? square(a.range) : multiply(a.range, b.range),
        scaled(sizeOf(a), b.error) + scaled(sizeOf(b), a.error),
        a.share + b.share,
      ),
    over(a, b) {
      const range = multiply(a.range, reciprocal(b.range));
      return rounded(range, (a.error + scaled(magnitude(range), b.error)) / mignitude(reach(b)), a.share + b.share);
    },
    call(name: LibraryFunction, a) {
      const [range, slope] = UNARY_RULES[name](variable(reach(a), 1));
      const slip = slipOf(Math.max(magnitude(range), name === "exp" ? 0 : floor));
      const share = name === "exp" ? a.error + 2 * ulps * unit : Infinity;
      return { range, error: scaled(magnitude(slope), a.error) + slip, share };
    },
    // Only a unit's own argument is split, and that is taken as exact.
    split({ range: [low, high] }, threshold, below, otherwise) {
      const cases = [
        ...(low < threshold ? [below(exact([low, Math.min(high, threshold)]))] : []),
        ...(high < threshold ? [] : [otherwise(exact([Math.max(low, threshold), high]))]),
      ];
      return cases.reduce((a, b) => ({
        range: hull(a.range, b.range),
        error: Math.max(a.error, b.error),
        share: Infinity,
      }));
    },
  };
}

function arithmeticFor(rounding: Rounding): Arithmetic<Rounded> {
  const { precision, floor, roundsWeights } = rounding;
  const operations = operationsFor(rounding);
  const stored = (size: number): number =>
    roundsWeights && ROUND[precision](size) !== size ? halfUlp(size, precision) : 0;
  return {
    weightedSum(weights, values, bias) {
      let [low, high, addends, error] = [bias, bias, bias === 0 ? 0 : 1, stored(Math.abs(bias))];
      let [above, below] = [Math.max(0, bias), Math.max(0, -bias)];
      for (let k = 0; k < weights.length; k++) {
        const weight = weights[k],
          scale = Math.abs(weight),
          value = values[k],
          size = sizeOf(value);
        if (weight === 0 || size === 0) continue;
        const least = weight * value.range[weight > 0 ? 0 : 1],
          most = weight * value.range[weight > 0 ? 1 : 0];
        error +=
          scale * value.error + stored(scale) * size + (scale === binade(scale) ? 0 : halfUlp(scale * size, precision));
        low += least;
        high += most;
        above += Math.max(0, most);
        below += Math.max(0, -least);
        addends++;
      }
      // A partial sum is at most all the terms of one sign, and the last one is the result.
      const partial = (Math.max(above, below) + error) * (1 + 2 * addends * roundoff(precision));
      error += scaled(Math.max(0, addends - 2), halfUlp(partial, precision));
      const own = scaled(addends * Number.EPSILON, partial);
      const range: Interval = [low - own, high + own];
      if (addends > 1) error += halfUlp(magnitude(range) + error, precision);
      return { range, error, share: Infinity };
    },
    divide: (value, divisor) => operations.over(value, operations.constant(divisor)),
    activate(activation, sum, _layer, _unit, leak) {
      if (activation === "identity") return sum;
      const [range, slope] = activationRule(activation, leak)(variable(reach(sum), 1));
      const steps = UNITS[activation](operations, exact(reach(sum)), leak).error;
      // A runtime may have the whole unit as one of its functions.
      const whole =
        floor > 0 && callsOf(activation).length > 0 ? operations.slipOf(Math.max(floor, magnitude(range))) : 0;
      return { range, error: scaled(magnitude(slope), sum.error) + Math.max(steps, whole), share: Infinity };
    },
    indicator: ({ range: [low, high] }, level) => exact(low < high ? [0, 1] : exactly(Number(low === level))),
    log: (value) => operations.call("log", value),
    exp: (value) => operations.call("exp", value),
  };
}

/** For each output of a network without a scaling, anywhere in a box of inputs. Infinite if the code may overflow. */
export function roundingBound(network: Network, rounding: Rounding): (box: readonly Interval[]) => number[] {
  const arithmetic = arithmeticFor(rounding);
  const given = (range: Interval): Rounded =>
    rounding.roundsInputs
      ? { range, error: halfUlp(magnitude(range), rounding.precision), share: Infinity }
      : exact(range);
  return (box) =>
    forward(network, arithmetic, box.map(given)).map(({ error }) => (error >= 0 ? SLACK * error : Infinity));
}
