import type { Dataset } from "../model/dataset.ts";
import { withNoise } from "../target/noise.ts";
import type { Problem } from "../target/problem.ts";
import { summarise, type Summary } from "./architecture.ts";
import type { Yardstick } from "./criterion.ts";
import { scaledToleranceOf } from "./directions.ts";
import type { Recipe } from "./recipe.ts";
import { asShown } from "./scores.ts";

/** What every task of a job shares. Each worker gets it once. */
export interface Workload extends Yardstick {
  readonly problem: Problem;
  readonly recipe: Recipe;
  /** Draws the noise and the folds. */
  readonly seed: number;
}

interface TrainingSet {
  readonly data: Dataset;
  readonly summary: Summary;
}

const prepared = new WeakMap<Workload, Map<number, TrainingSet>>();
const perUnit = new WeakMap<Dataset, number>();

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

/** The samples that stand for the whole domain, as the geometry needs: the training data, with any patches. */
export function domainSamples(workload: Workload, noise: number): Dataset {
  return (noise === 0 && workload.problem.patched?.data) || trainingSet(workload, noise).data;
}

/** The tolerance in standardised units, which is what directions are measured against. */
export function scaledTolerance(workload: Workload, tolerance: number): number {
  const { metric, problem } = workload;
  const { data } = problem;
  if (data.labelled) return scaledToleranceOf(data, problem.encoding, metric, asShown(tolerance, data));
  if (!perUnit.has(data)) perUnit.set(data, scaledToleranceOf(data, problem.encoding, metric, 1));
  return tolerance * perUnit.get(data)!;
}
