// Numbers that carry a bound on their rounding, so that "equal" and "zero" mean the same at every scale.

/** How far a stored weight may be from the number it stands for, relative to itself. */
const ROUNDING = 16 * Number.EPSILON;
export const ONE_OPERATION = Number.EPSILON / 2;
/** Networks are never called one function across a gap over this share of its own changes. */
export const VISIBLE = 1e-7;
/** The largest share put down to lost digits: over twice that, so two networks equivalent to a third do not differ. */
export const MOST_LOST = 3 * VISIBLE;
/** What weights of ordinary size, up to a few hundred, can leave behind when they cancel. */
export const ORDINARY_NOISE = 1e-13;

export interface Rounded {
  readonly value: number;
  readonly error: number;
}

/** weights·input + bias */
export interface Affine {
  readonly weights: readonly Rounded[];
  readonly bias: Rounded;
}

export const exactly = (value: number): Rounded => ({ value, error: 0 });
export const stored = (value: number, floor = 0): Rounded => ({ value, error: ROUNDING * (Math.abs(value) + floor) });
export const ZERO = exactly(0);
export const ONE = exactly(1);

const computed = (value: number, error: number): Rounded => ({ value, error: error + ONE_OPERATION * Math.abs(value) });

export const negated = ({ value, error }: Rounded): Rounded => ({ value: -value, error });
export const plus = (a: Rounded, b: Rounded): Rounded => computed(a.value + b.value, a.error + b.error);
export const minus = (a: Rounded, b: Rounded): Rounded => plus(a, negated(b));

export function times(a: Rounded, b: Rounded): Rounded {
  return computed(a.value * b.value, Math.abs(a.value) * b.error + Math.abs(b.value) * a.error);
}

export function over(a: Rounded, b: Rounded): Rounded {
  const value = a.value / b.value;
  return computed(value, (a.error + Math.abs(value) * b.error) / Math.abs(b.value));
}

/** Never true after an overflow. */
export function isZero({ value, error }: Rounded, tolerance = 0): boolean {
  return Math.abs(value) <= error + tolerance && error < Infinity;
}

/** The number with the fewest decimal digits within `reach` of a value. */
export function shortest(value: number, reach: number): number {
  for (let digits = 1; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.abs(short - value) <= reach) return short;
  }
  return value;
}

export function indexOfLargest(row: readonly Rounded[]): number {
  const size = (i: number): number => (isZero(row[i]) ? 0 : Math.abs(row[i].value));
  return row.reduce((best, _, i) => (size(i) > size(best) ? i : best), 0);
}

export function zeros(length: number): Rounded[] {
  return Array.from({ length }, () => ZERO);
}

/** Adds factor × row to the start of `total`. */
export function accumulate(total: Rounded[], factor: Rounded, row: readonly Rounded[]): void {
  if (factor.value === 0 && factor.error === 0) return;
  for (let i = 0; i < row.length; i++) if (row[i] !== ZERO) total[i] = plus(total[i], times(factor, row[i]));
}

export function scaled({ weights, bias }: Affine, factor: Rounded): Affine {
  return { weights: weights.map((weight) => times(weight, factor)), bias: times(bias, factor) };
}

/** `outer`, applied to the results of `inner`. */
export function composed(outer: Affine, inner: readonly Affine[]): Affine {
  const weights = zeros(inner[0].weights.length);
  let { bias } = outer;
  inner.forEach((row, i) => {
    accumulate(weights, outer.weights[i], row.weights);
    bias = plus(bias, times(outer.weights[i], row.bias));
  });
  return { weights, bias };
}
