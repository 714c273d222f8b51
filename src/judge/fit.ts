import * as v from "valibot";
import type { Activation } from "../model/activation.ts";
import { nonNegative } from "../model/schema.ts";
import type { Measures } from "./measure.ts";

/** What tells one fit of a study from another, and decides its random numbers. */
export interface FitIdentity {
  readonly hidden: number[];
  readonly activation: Activation;
  readonly seed: number;
  /** The noise added to the training data, as a fraction of the target's deviation. */
  readonly noise: number;
}

export interface Fit extends FitIdentity, Measures {
  /** Whether `classError` is within the tolerance. */
  readonly inClass: boolean;
  /** How many directions in parameter space matter at the tolerance. */
  readonly determinedDirections: number | null;
  /** Lower is better. */
  readonly modelIndex: number | null;
}

export const DEFAULT_TOLERANCE = 0.01;

export const noiseLevel = v.pipe(
  nonNegative,
  v.maxValue(10, "must be a fraction of the target's deviation, such as 0.05"),
);

export function formulaTolerance(noiseLevels: readonly number[]): number {
  return Math.max(DEFAULT_TOLERANCE, ...noiseLevels.map((level) => level / 2));
}

export function isWithin({ classError }: Pick<Measures, "classError">, tolerance: number): boolean {
  return classError !== null && classError <= tolerance;
}

/** parameters × (parameters − effective rank) × FLOPs. A zero spectrum counts as rank 0. */
export function modelIndex({
  parameters,
  effectiveRank,
  flops,
}: Pick<Measures, "parameters" | "effectiveRank" | "flops">): number {
  return parameters * (parameters - (effectiveRank ?? 0)) * flops;
}
