// Polynomials on the cube −1 ≤ t ≤ 1 of a few variables, as flat lists of coefficients in order of degree.

import type { Interval } from "./interval.ts";

/** The monomials up to a total degree. */
export interface Basis {
  readonly variables: number;
  readonly order: number;
  /** Each monomial's exponents. The first is the constant, and the variables come next. */
  readonly exponents: readonly (readonly number[])[];
  readonly degrees: Int32Array;
  /** How many monomials have each degree or less. */
  readonly counts: Int32Array;
  /** Where the product of monomials i and j stands, at i × their number + j. */
  readonly products: Int32Array;
  /** 1 for a monomial that is never negative. */
  readonly isEven: Uint8Array;
  /** For each variable, the runs of monomials that differ only in its power, lowest first. */
  readonly runs: readonly (readonly (readonly number[])[])[];
  readonly zeros: readonly number[];
}

function exponentsOfDegree(variables: number, degree: number): number[][] {
  if (variables === 1) return [[degree]];
  return Array.from({ length: degree + 1 }, (_, rest) =>
    exponentsOfDegree(variables - 1, rest).map((others) => [degree - rest, ...others]),
  ).flat();
}

function newBasis(variables: number, order: number): Basis {
  const byDegree = Array.from({ length: order + 1 }, (_, degree) => exponentsOfDegree(variables, degree));
  const exponents = byDegree.flat();
  const places = new Map(exponents.map((powers, i) => [String(powers), i]));
  const placeOf = (powers: readonly number[]): number => places.get(String(powers)) ?? -1;
  const degrees = Int32Array.from(byDegree.flatMap((group, degree) => group.map(() => degree)));
  return {
    variables,
    order,
    exponents,
    degrees,
    counts: Int32Array.from(byDegree, (_, degree) => degrees.lastIndexOf(degree) + 1),
    products: Int32Array.from(exponents.flatMap((a) => exponents.map((b) => placeOf(a.map((p, k) => p + b[k]))))),
    isEven: Uint8Array.from(exponents, (powers) => Number(powers.every((power) => power % 2 === 0))),
    runs: exponents[0].map((_, k) =>
      exponents
        .filter((powers) => powers[k] === 0)
        .map((powers) => byDegree.map((_group, power) => placeOf(powers.with(k, power))).filter((i) => i >= 0)),
    ),
    // −0 makes engines store the list as float64 from the start.
    zeros: Array.from(exponents, () => -0),
  };
}

const bases = new Map<string, Basis>();

export function basisOf(variables: number, order: number): Basis {
  const key = `${variables} ${order}`;
  if (!bases.has(key)) bases.set(key, newBasis(variables, order));
  return bases.get(key)!;
}

/** Σ|coefficient|, which no value exceeds. */
export function absoluteSum(terms: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < terms.length; i++) total += Math.abs(terms[i]);
  return total;
}

/** Holds every value, give or take `margin`. It is the whole line if anything overflowed. */
export function rangeOf({ isEven }: Basis, terms: readonly number[], margin: number): Interval {
  let below = margin,
    above = margin;
  for (let i = 1; i < terms.length; i++) {
    const size = Math.abs(terms[i]);
    if (!(isEven[i] && terms[i] > 0)) below += size;
    if (!(isEven[i] && terms[i] < 0)) above += size;
  }
  const rounding = Number.EPSILON * (Math.abs(terms[0]) + terms.length * (below + above));
  return rounding < Infinity ? [terms[0] - below - rounding, terms[0] + above + rounding] : [-Infinity, Infinity];
}

/** The product's terms up to `degree`, rounded to nearest. It is quickest if `a` is the sparser. */
export function truncatedProduct(basis: Basis, a: readonly number[], b: readonly number[], degree: number): number[] {
  const { counts, degrees, products } = basis;
  const terms = basis.zeros.slice();
  for (let i = 0, end = counts[degree]; i < end; i++) {
    const factor = a[i];
    if (factor === 0) continue;
    const row = i * terms.length;
    for (let j = 0, count = counts[degree - degrees[i]]; j < count; j++) terms[products[row + j]] += factor * b[j];
  }
  return terms;
}

/** For each degree, Σ|coefficient| over the terms of that degree and above. A last entry is 0. */
export function tailSums({ order, counts }: Basis, terms: readonly number[]): number[] {
  const tails = Array<number>(order + 2).fill(-0);
  let total = 0;
  for (let degree = order, i = terms.length - 1; degree >= 0; degree--) {
    for (const first = degree > 0 ? counts[degree - 1] : 0; i >= first; i--) total += Math.abs(terms[i]);
    tails[degree] = total;
  }
  return tails;
}

/** How much of the polynomial's variation is due to each variable. */
export function variation({ variables, exponents, degrees }: Basis, terms: readonly number[]): number[] {
  const parts = Array<number>(variables).fill(-0);
  for (let i = 1; i < terms.length; i++) {
    if (terms[i] === 0) continue;
    const share = Math.abs(terms[i]) / degrees[i];
    for (let k = 0; k < variables; k++) parts[k] += share * exponents[i][k];
  }
  return parts;
}

/** The polynomial on the lower (−1) or upper (1) half of one variable's range, stretched to the whole cube. */
function half({ runs }: Basis, whole: readonly number[], variable: number, side: number): number[] {
  const terms = whole.slice();
  for (const run of runs[variable]) {
    // t = (s + side)/2: a scaling, and then Horner's shift.
    for (let p = 1, scale = 0.5; p < run.length; p++, scale /= 2) terms[run[p]] *= scale;
    for (let first = 0; first < run.length - 1; first++)
      for (let p = run.length - 2; p >= first; p--) terms[run[p]] += side * terms[run[p + 1]];
  }
  return terms;
}

function valueAtCorner({ exponents }: Basis, terms: readonly number[], corner: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < terms.length; i++) {
    let term = terms[i];
    for (let k = 0; k < corner.length; k++) if (corner[k] < 0 && exponents[i][k] & 1) term = -term;
    total += term;
  }
  return total;
}

export interface Extreme {
  /** No absolute value is larger. */
  readonly most: number;
  /** The largest absolute value that was seen, and where. */
  readonly seen: number;
  readonly at: readonly number[];
  readonly halvings: number;
}

const HALVINGS_PER_VARIABLE = 24;

/** Bounds the absolute value, halving the cube until the bound is `enough`, or within `slack` of a value. */
export function extremeOf(basis: Basis, polynomial: readonly number[], enough: number, slack: number): Extreme {
  const origin = basis.exponents[0];
  let [seen, at] = [0, origin];
  const parts: { terms: readonly number[]; centre: readonly number[]; radii: readonly number[]; most: number }[] = [];
  const include = (terms: readonly number[], centre: readonly number[], radii: readonly number[]): void => {
    const [low, high] = rangeOf(basis, terms, 0);
    const most = Math.max(-low, high);
    parts.push({ terms, centre, radii, most });
    if (most <= seen) return;
    if (Math.abs(terms[0]) > seen) [seen, at] = [Math.abs(terms[0]), centre];
    const uphill = centre.map((_, k) => (terms[k + 1] > 0 === high > -low ? 1 : -1));
    const atCorner = Math.abs(valueAtCorner(basis, terms, uphill));
    if (atCorner > seen) [seen, at] = [atCorner, centre.map((middle, k) => middle + uphill[k] * radii[k])];
  };
  include(
    polynomial,
    origin,
    origin.map(() => 1),
  );
  for (let halvings = 0; ; halvings++) {
    let worst = 0;
    for (let i = 1; i < parts.length; i++) if (parts[i].most > parts[worst].most) worst = i;
    const { terms, centre, radii, most } = parts.splice(worst, 1)[0];
    if (most <= Math.max(enough, seen + slack) || halvings === HALVINGS_PER_VARIABLE * basis.variables) {
      // A halving rounds each coefficient at most `order` times, and does not raise their absolute sum.
      const rounding = halvings * basis.order * Number.EPSILON * absoluteSum(polynomial);
      return { most: most + rounding, seen, at, halvings };
    }
    const shares = variation(basis, terms);
    const k = shares.indexOf(Math.max(...shares));
    const halved = radii.with(k, radii[k] / 2);
    for (const side of [-1, 1])
      include(half(basis, terms, k, side), centre.with(k, centre[k] + side * halved[k]), halved);
  }
}
