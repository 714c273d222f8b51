import type { Dataset } from "../model/dataset.ts";
import { withNoise } from "../target/noise.ts";
import type { Problem } from "../target/problem.ts";
import { summarise, type Summary } from "./architecture.ts";
import type { Metric } from "./criterion.ts";
import { deviationsOf } from "./error.ts";
import type { Recipe } from "./recipe.ts";

/** What every task of a job shares. Each worker gets it once. */
export interface Workload {
  readonly problem: Problem;
  readonly recipe: Recipe;
  /** Draws the noise and the folds. */
  readonly seed: number;
  readonly metric: Metric;
}

interface TrainingSet {
  readonly data: Dataset;
  readonly summary: Summary;
}

const prepared = new WeakMap<Workload, Map<number, TrainingSet>>();

/** The training data at a noise level, made once per thread. */
export function trainingSet(workload: Workload, noise: number): TrainingSet {
  const levels = prepared.get(workload) ?? new Map<number, TrainingSet>();
  prepared.set(workload, levels);
  if (!levels.has(noise)) {
    const data = withNoise(workload.problem.data, noise, workload.seed);
    levels.set(noise, { data, summary: summarise(data) });
  }
  return levels.get(noise)!;
}

/** The tolerance in standardised units, which is what directions are measured against. */
export function scaledTolerance({ metric, problem }: Workload, tolerance: number): number {
  return metric === "largest" ? tolerance / Math.max(...deviationsOf(problem.data.y)) : tolerance;
}
