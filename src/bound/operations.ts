// The model of each operation that a formula can hold. Like a rule, it must cover every operand for which the evaluator
// gives a number.

import { type BinaryOperation, type Comparison, COMPARISONS, type UnaryOperation } from "../target/expression.ts";
import { ACTIVATION_RULES, inverse, realPower, UNARY_RULES, wholePower } from "./functions.ts";
import { EVERYTHING, exactly, hull, type Interval, mignitude, nearly, negate } from "./interval.ts";
import { apply, minus, type Model, narrowed, negated, plus, spreadOf, times, within } from "./taylor.ts";

/** Where an operation may jump within the box, this follows one of its outcomes, or covers them all. */
export type Branch = (outcomes: readonly number[], follow: (outcome: number) => Model) => Model;

const constant = (like: Model, value: Interval): Model => within(like.space, value);
const isFixed = ({ range }: Model): boolean => range[0] === range[1];

/** The signs that u − v may have. */
export function signsOfDifference(u: Model, v: Model = constant(u, exactly(0))): number[] {
  const [low, high] = isFixed(v) ? EVERYTHING : minus(u, v).range;
  const [a, b] = [u.range, v.range];
  const may = [a[0] < b[1] && low < 0, a[0] <= b[1] && a[1] >= b[0] && low <= 0 && high >= 0, a[1] > b[0] && high > 0];
  const signs = [-1, 0, 1].filter((_, k) => may[k]);
  // Only operands that are undefined throughout can leave none.
  return signs.length > 0 ? signs : [0];
}

function floor(u: Model, branch: Branch): Model {
  const [low, high] = u.range.map(Math.floor);
  if (!(high - low <= 1)) return within(u.space, [low, high], spreadOf(u));
  return branch(low === high ? [low] : [low, high], (value) => constant(u, exactly(value)));
}

export function logarithm(u: Model): Model {
  return u.logarithm && u.range[0] > 0 ? u.logarithm : apply(UNARY_RULES.log, u);
}

export function unary(operation: UnaryOperation, u: Model, branch: Branch): Model {
  if (operation === "negate") return negated(u);
  if (operation === "log") return logarithm(u);
  if (operation === "floor") return floor(u, branch);
  if (operation === "sign") return branch(signsOfDifference(u), (sign) => constant(u, exactly(sign)));
  return apply(UNARY_RULES[operation], u);
}

export function over(u: Model, v: Model): Model {
  return times(u, apply(inverse, v));
}

function max(u: Model, v: Model): Model {
  const signs = signsOfDifference(u, v);
  if (!signs.includes(-1)) return u;
  if (!signs.includes(1)) return v;
  const range: Interval = [Math.max(u.range[0], v.range[0]), Math.max(u.range[1], v.range[1])];
  return narrowed(plus(v, apply(ACTIVATION_RULES.relu, minus(u, v))), range);
}

/** uᵛ where u is not negative. */
function positivePower(u: Model, v: Model): Model {
  if (isFixed(v) && !u.logarithm) return apply((x) => realPower(x, v.range[0]), u);
  return apply(UNARY_RULES.exp, times(v, logarithm(u)));
}

/** uᵛ wherever the evaluator has a value: a negative base (or −0) takes whole exponents, and −∞ takes any. */
function power(u: Model, v: Model): Model {
  const [low, high] = u.range;
  const [firstWhole, lastWhole] = [Math.ceil(v.range[0]), Math.floor(v.range[1])];
  const hasOneWhole = firstWhole === lastWhole && Number.isSafeInteger(firstWhole);
  const toWhole = (base: Model): Model => apply((x) => wholePower(x, firstWhole), base);
  if (hasOneWhole && isFixed(v)) return toWhole(u);
  if (low > 0 || (low > -Infinity && firstWhole > lastWhole)) return positivePower(u, v);
  const negative = constant(u, [low, Math.min(high, 0)]);
  const eitherSign = ({ range }: Model): Interval => hull(range, negate(range));
  const ofNegative =
    hasOneWhole && low > -Infinity ? toWhole(negative).range : eitherSign(positivePower(negated(negative), v));
  return constant(u, high < 0 ? ofNegative : hull(ofNegative, positivePower(u, v).range));
}

function atan2(y: Model, x: Model, branch: Branch): Model {
  const turned = (halfTurns: number, angle: Model): Model => plus(constant(y, nearly(halfTurns * Math.PI)), angle);
  const atan = (a: Model, b: Model): Model => apply(UNARY_RULES.atan, over(a, b));
  if (mignitude(y.range) > mignitude(x.range)) return turned(Math.sign(y.range[0]) / 2, negated(atan(x, y)));
  if (x.range[0] > 0) return atan(y, x);
  if (x.range[1] >= 0) return constant(y, hull(nearly(-Math.PI), nearly(Math.PI)));
  // At y = 0 the side of the cut depends on the zero's sign.
  return branch(mignitude(y.range) > 0 ? [Math.sign(y.range[0])] : [-1, 1], (side) => turned(side, atan(y, x)));
}

function comparison(name: Comparison): (u: Model, v: Model, branch: Branch) => Model {
  return (u, v, branch) => branch(signsOfDifference(u, v), (sign) => constant(u, exactly(COMPARISONS[name](sign, 0))));
}

export const BINARY: Record<BinaryOperation, (u: Model, v: Model, branch: Branch) => Model> = {
  add: plus,
  subtract: minus,
  multiply: times,
  divide: over,
  pow: power,
  min: (u, v) => negated(max(negated(u), negated(v))),
  max,
  atan2,
  less: comparison("less"),
  lessOrEqual: comparison("lessOrEqual"),
  equal: comparison("equal"),
  notEqual: comparison("notEqual"),
};
