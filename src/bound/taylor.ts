// Taylor models (Makino and Berz). A quantity on a box is a polynomial in the box's own coordinates, give or take an
// error. A model holds both the exact quantity and what float64 computes for it, wherever that is a number.

import * as interval from "./interval.ts";
import { exactly, FUNCTION_ULPS, type Interval, magnitude } from "./interval.ts";
import { absoluteSum, type Basis, rangeOf, tailSums, truncatedProduct, variation } from "./polynomial.ts";
import { type Series, variable } from "./series.ts";

/** What the models of one proof share. With a basis of order 0 they are plain intervals. */
export interface Space {
  readonly basis: Basis;
  /** Counted in multiplications, roughly. */
  work: number;
}

interface Approximation {
  readonly terms: readonly number[];
  /** Infinite if only the range is known. */
  readonly error: number;
}

export interface Model extends Approximation {
  readonly space: Space;
  /** Often tighter than the polynomial's, and it may be infinite on one side only. */
  readonly range: Interval;
  /** About how much of the error is due to the box's width along each axis. It only steers the splitting. */
  readonly blame: readonly number[];
  /** For an input on a log scale, the logarithm of its magnitude, which is a straight line. */
  readonly logarithm?: Model;
}

/** A function of one number, as its series. */
export type Rule = (u: Series) => Series;

/** Twice the unit roundoff: one rounding in the model, and one in an evaluation. */
const EPSILON = Number.EPSILON;
/** Covers the rounding of an error's own sum, and underflow. */
const roundedUp = (error: number): number => error * (1 + 1e-9) + 1e-290;
const middleOf = (a: Interval): number => a[0] / 2 + a[1] / 2;
const radiusAbout = (a: Interval, centre: number): number => Math.max(a[1] - centre, centre - a[0]) * (1 + 2 * EPSILON);
const sizeOf = ({ terms, error }: Approximation): number => absoluteSum(terms) + error;

const OPERATION_WORK = 150;
const SERIES_WORK = 60;

/** Anything in a range. `blame` is in any unit. */
export function within(space: Space, range: Interval, blame: readonly number[] = space.basis.exponents[0]): Model {
  const terms = space.basis.zeros.slice();
  if (!(magnitude(range) < Infinity)) return { space, terms, error: Infinity, range, blame };
  terms[0] = range[0] === range[1] ? range[0] : middleOf(range);
  const error = radiusAbout(range, terms[0]);
  return { space, terms, error, range, blame: sharedOut(error, blame) };
}

function sharedOut(amount: number, shares: readonly number[]): number[] {
  const factor = amount / absoluteSum(shares);
  return shares.map((share) => (factor < Infinity ? share * factor : -0));
}

/** How much each axis adds to the width of a model's values. */
export function spreadOf({ space, terms, blame }: Model): number[] {
  return variation(space.basis, terms).map((part, k) => part + blame[k]);
}

/** The better of a polynomial and a range that both hold a quantity. */
function modelOf(space: Space, { terms, error }: Approximation, known: Interval, blame: readonly number[]): Model {
  space.work += OPERATION_WORK + 4 * terms.length;
  const [low, high] = rangeOf(space.basis, terms, error);
  const range: Interval = [Math.max(low, known[0]), Math.min(high, known[1])];
  // The two are disjoint only where the quantity is undefined.
  if (!(range[0] <= range[1])) return within(space, known, blame);
  const isUseful = high - low < Infinity && 2 * error <= range[1] - range[0];
  return isUseful ? { space, terms, error, range, blame } : within(space, range, blame);
}

/** The coordinate along one axis of the box, which runs over `range`. */
export function coordinate(space: Space, axis: number, range: Interval): Model {
  if (range[0] === range[1] || space.basis.order === 0) return within(space, range);
  const terms = space.basis.zeros.slice();
  terms[0] = middleOf(range);
  terms[1 + axis] = radiusAbout(range, terms[0]);
  return { space, terms, error: 0, range, blame: space.basis.exponents[0] };
}

/** The same quantity, known also to lie in a range. */
export function narrowed(u: Model, range: Interval): Model {
  return modelOf(u.space, u, range, u.blame);
}

export function negated(u: Model): Model {
  return { ...u, terms: u.terms.map((term) => -term), range: interval.negate(u.range) };
}

/** Σ weights[k]·values[k] + bias, added in any order. */
export function weightedSum(weights: readonly number[], values: readonly Model[], bias: number): Model {
  const { space } = values[0];
  const terms = space.basis.zeros.slice();
  const blame = values[0].blame.map(() => -0);
  let range = exactly(bias);
  let [addends, error, products, total] = [bias === 0 ? 0 : 1, 0, 0, Math.abs(bias)];
  for (let k = 0; k < weights.length; k++) {
    const weight = weights[k],
      scale = Math.abs(weight),
      value = values[k];
    if (weight === 0) continue;
    let size = value.error;
    for (let i = 0; i < terms.length; i++) {
      terms[i] += weight * value.terms[i];
      size += Math.abs(value.terms[i]);
    }
    for (let axis = 0; axis < blame.length; axis++) blame[axis] += scale * value.blame[axis];
    const signed = weight < 0 ? interval.negate(value.range) : value.range;
    range = interval.add(range, scale === 1 ? signed : interval.multiply(signed, exactly(scale)));
    addends++;
    error += scale * value.error;
    total += scale * size;
    if (scale !== 1) products += scale * size;
  }
  terms[0] += bias;
  space.work += addends * (20 + 2 * terms.length);
  // Each product, each partial sum and the result may be rounded.
  const partialSums = addends > 2 ? EPSILON * (addends - 2) * total : 0;
  error += partialSums + EPSILON * (products + absoluteSum(terms) + error);
  if (partialSums > 0) range = interval.add(range, [-partialSums, partialSums]);
  return modelOf(space, { terms, error: roundedUp(error) }, range, blame);
}

export const plus = (u: Model, v: Model): Model => weightedSum([1, 1], [u, v], 0);
export const minus = (u: Model, v: Model): Model => weightedSum([1, -1], [u, v], 0);

/** a·b up to `degree`. The higher terms go into the error. `aTails` are a's `tailSums`. */
function productUpTo(
  space: Space,
  a: Approximation,
  aTails: readonly number[],
  b: Approximation,
  degree: number,
): { terms: number[]; error: number } {
  const { basis } = space;
  const bTails = tailSums(basis, b.terms);
  let dropped = aTails[degree + 1] * bTails[0];
  for (let k = 0; k <= degree; k++) dropped += (aTails[k] - aTails[k + 1]) * bTails[degree + 1 - k];
  const inherited = a.error * bTails[0] + b.error * (aTails[0] + a.error);
  // The constant term is one product, and any other is a sum of fewer than there are terms.
  const varying = aTails[1] * bTails[0] + aTails[0] * bTails[1];
  const rounding = EPSILON * (aTails[0] * bTails[0] + 2 * a.terms.length * varying);
  space.work += OPERATION_WORK + (4 + degree) * basis.counts[degree];
  return { terms: truncatedProduct(basis, a.terms, b.terms, degree), error: roundedUp(dropped + inherited + rounding) };
}

export function times(u: Model, v: Model): Model {
  const { space } = u;
  const product = productUpTo(space, u, tailSums(space.basis, u.terms), v, space.basis.order);
  const [uSize, vSize] = [sizeOf(u), sizeOf(v)];
  const inherited = u.blame.map((part, k) => part * vSize + v.blame[k] * uSize);
  const vSpread = sharedOut(1, spreadOf(v));
  const shares = sharedOut(1, spreadOf(u)).map((part, k) => part + vSpread[k]);
  return modelOf(space, product, signedProduct(u.range, v.range), blameFor(product.error, inherited, shares));
}

/** Rounding outward must not carry a product across 0, where floor(4x) would see a step that is not there. */
function signedProduct(a: Interval, b: Interval): Interval {
  const signOf = ([low, high]: Interval): number => (low >= 0 ? 1 : high <= 0 ? -1 : 0);
  const [[low, high], sign] = [interval.multiply(a, b), signOf(a) * signOf(b)];
  return [sign > 0 ? Math.max(0, low) : low, sign < 0 ? Math.min(0, high) : high];
}

/** What was not inherited from the operands is divided by `shares`. */
function blameFor(error: number, inherited: readonly number[], shares: readonly number[]): readonly number[] {
  const fresh = error - absoluteSum(inherited);
  if (!Number.isFinite(fresh)) return shares;
  return fresh > 0 ? sharedOut(fresh, shares).map((part, k) => part + inherited[k]) : inherited;
}

/** f(u), by f's Taylor polynomial about u's centre, of the order whose Lagrange remainder is least. */
export function apply(rule: Rule, u: Model): Model {
  const { space } = u;
  const { order } = space.basis;
  if (order === 0 || u.error === Infinity || u.range[0] === u.range[1]) {
    space.work += 2 * OPERATION_WORK;
    return within(space, rule([u.range])[0], u.blame);
  }
  space.work += SERIES_WORK * (order + 2) * (order + 2);
  const centre = Math.min(u.range[1], Math.max(u.range[0], u.terms[0]));
  const [atCentre, overRange] = [rule(variable(exactly(centre), order)), rule(variable(u.range, order + 1))];
  const radius = radiusAbout(u.range, centre);
  let [last, remainder] = [0, Infinity];
  // `doubt` is what the uncertainty of the coefficients before k can add up to.
  for (let k = 0, reach = 1, doubt = 0; k <= order + 1 && reach > 1e-280; k++, reach *= radius) {
    const error = doubt + reach * radiusAbout(overRange[k], middleOf(overRange[k]));
    // A straight line is worth a larger remainder than a constant, since it can cancel later.
    if (error < (k === 1 ? 1.5 * remainder : remainder)) [last, remainder] = [k, error];
    if (k <= order) doubt += reach * radiusAbout(atCentre[k], middleOf(atCentre[k]));
  }
  if (last === 0) return within(space, overRange[0], spreadOf(u));

  const shift = u.terms[0] - centre;
  const offset = { terms: u.terms.with(0, shift), error: u.error + EPSILON * Math.abs(shift) };
  const tails = tailSums(space.basis, offset.terms);
  let sum = { terms: space.basis.zeros.slice(), error: 0 };
  sum.terms[0] = middleOf(overRange[last]);
  for (let k = last - 1; k >= 0; k--) {
    // Horner's rule. The k products still to come would push any higher term past the order.
    sum = productUpTo(space, offset, tails, sum, order - k);
    sum.terms[0] += middleOf(atCentre[k]);
    sum.error += EPSILON * Math.abs(sum.terms[0]);
  }
  // The core's error is relative, except in a few functions whose rules show it at any one point.
  const evaluation = FUNCTION_ULPS * EPSILON * magnitude(overRange[0]) + (atCentre[0][1] - atCentre[0][0]);
  const error = roundedUp(sum.error + remainder + evaluation);
  const slope = Math.abs(middleOf(last > 1 ? atCentre[1] : overRange[1]));
  const inherited = u.blame.map((part) => slope * part);
  return modelOf(space, { terms: sum.terms, error }, overRange[0], blameFor(error, inherited, spreadOf(u)));
}
