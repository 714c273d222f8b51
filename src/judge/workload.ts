import { summarise } from "../fit/architecture.ts";
import { scaledToleranceOf } from "../fit/directions.ts";
import type { Metric } from "../fit/error.ts";
import type { Recipe } from "../fit/recipe.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import { withNoise } from "../target/noise.ts";
import type { Problem } from "../target/problem.ts";
import type { Refits } from "./cross-validate.ts";

/** What every task of a job shares. Each worker gets it once. */
export interface Workload {
  readonly problem: Problem;
  readonly recipe: Recipe;
  /** Draws the noise and the folds. */
  readonly seed: number;
  readonly metric: Metric;
  /** Set if the error that counts is that of the network as float32 code. */
  readonly float32?: boolean;
  /** Networks whose mean a search follows in place of a table's rows. */
  readonly teachers?: Teachers;
}

export interface Teachers {
  readonly members: readonly Network[];
  /** For each fold, those that never saw its rows. */
  readonly byFold: readonly (readonly Network[])[];
  /** What those predict for the folds' rows. */
  readonly refits: Refits;
  /** The loss of the members' mean on new rows. */
  readonly loss: number;
}

/** Makes something once in each thread, for each workload and noise level. */
export function perNoise<Made>(make: (workload: Workload, noise: number) => Made): typeof make {
  const known = new WeakMap<Workload, Map<number, Made>>();
  return (workload, noise) => {
    const levels = known.get(workload) ?? new Map<number, Made>();
    known.set(workload, levels);
    if (!levels.has(noise)) levels.set(noise, make(workload, noise));
    return levels.get(noise)!;
  };
}

export const trainingSet = perNoise(({ problem, seed }, noise) => {
  const data = withNoise(problem.data, noise, seed);
  return { data, summary: summarise(data) };
});

/** The samples that stand for the whole domain, as the geometry needs: the training data, with any patches. */
export function domainSamples(workload: Workload, noise: number): Dataset {
  return (noise === 0 && workload.problem.patched?.data) || trainingSet(workload, noise).data;
}

/** The tolerance in standardised units, which is what directions are measured against. */
export function scaledTolerance({ problem, metric }: Workload, tolerance: number): number {
  return scaledToleranceOf(problem.data, problem.encoding, metric, tolerance);
}
