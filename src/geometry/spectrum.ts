import { portableMath } from "../engine/math.ts";
import { largestMagnitude, sum } from "../model/statistics.ts";

export interface Spectrum {
  /** All of them, in descending order. Those that cannot be told from rounding are given as 0. */
  readonly eigenvalues: number[];
  /** The magnitude under which an eigenvalue cannot be told from rounding. */
  readonly noiseFloor: number;
  /** How many eigenvalues are under the floor. */
  readonly unresolved: number;
  /** exp of the entropy of |λ|/Σ|λ| (Roy and Vetterli); null if every eigenvalue is 0. */
  readonly effectiveRank: number | null;
  /** max |λ| / min |λ|: only a lower bound if any eigenvalue is unresolved, and null if all are 0. */
  readonly singularValueRatio: number | null;
}

/** Relative to the largest. Above it, Gauss–Newton eigenvalues taken from the Jacobian are right to 1%. */
const JACOBIAN_FLOOR = 8e-27;

function effectiveRank(magnitudes: readonly number[]): number {
  const { exp, log } = portableMath();
  const total = sum(magnitudes);
  return exp(-sum(magnitudes.map((magnitude) => (magnitude / total) * log(magnitude / total))));
}

function describe(values: Float64Array, relativeFloor: number): Spectrum {
  const largest = largestMagnitude(values);
  const noiseFloor = relativeFloor * largest;
  const eigenvalues = Array.from(values, (value) => (Math.abs(value) > noiseFloor ? value : 0));
  const magnitudes = eigenvalues.filter((value) => value !== 0).map((value) => Math.abs(value) / largest);
  const unresolved = values.length - magnitudes.length;
  if (largest === 0) return { eigenvalues, noiseFloor, unresolved, effectiveRank: null, singularValueRatio: null };
  const smallest = unresolved > 0 ? relativeFloor : Math.min(...magnitudes);
  return {
    eigenvalues,
    noiseFloor,
    unresolved,
    effectiveRank: effectiveRank(magnitudes),
    singularValueRatio: 1 / smallest,
  };
}

export function assembledFloor(values: Float64Array): number {
  return values.length * Number.EPSILON * largestMagnitude(values);
}

/** For the eigenvalues of a matrix that was assembled, and so holds rounding in every entry. */
export function assembledSpectrum(values: Float64Array): Spectrum {
  return describe(values, values.length * Number.EPSILON);
}

/** For Gauss–Newton eigenvalues taken from the Jacobian. */
export function jacobianSpectrum(values: Float64Array): Spectrum {
  return describe(values, JACOBIAN_FLOOR);
}

/** To first order, a unit step along a direction with a larger Gauss–Newton eigenvalue moves the function by over `tolerance`. */
export function determinedThreshold(tolerance: number): number {
  return 2 * tolerance * tolerance;
}

export function determinedDirections(gaussNewton: Iterable<number>, tolerance: number): number {
  let count = 0;
  for (const value of gaussNewton) if (value > determinedThreshold(tolerance)) count++;
  return count;
}
