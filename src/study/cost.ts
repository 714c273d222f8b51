// What fits cost, for dealing them out and for saying how long they will take.

import { parametersOf } from "../fit/architecture.ts";
import { stepCost } from "../fit/train.ts";
import type { FitIdentity } from "../judge/fit.ts";
import type { Workload } from "../judge/workload.ts";
import { sum } from "../model/statistics.ts";

/** Multiplications in a fit, roughly. Only ratios matter. */
export function costOf({ hidden }: Pick<FitIdentity, "hidden">, { problem, recipe }: Workload): number {
  const parameters = parametersOf(hidden, problem.data);
  const values = problem.data.y.data.length;
  const geometry = 6 * parameters * parameters * (values + parameters);
  return recipe.steps * stepCost(recipe.optimizer, parameters, Math.min(recipe.batchSize ?? values, values)) + geometry;
}

/** Units of `costOf` that one core gets through in a second, within a factor of two or three. */
const COST_PER_SECOND = 1.2e10;

/** How long a sweep's fits should take one core. */
export function expectedSeconds(plan: readonly FitIdentity[], workload: Workload): number {
  const rows = workload.problem.data.x.rows;
  // Most steps of a second-order fit to many rows see only a subsample.
  const share = workload.recipe.optimizer === "adam" ? 1 : Math.min(1, 0.1 + 1000 / rows);
  return sum(plan.map((identity) => 4e6 + share * costOf(identity, workload))) / COST_PER_SECOND;
}

/** Work, in the units of `costOf`, that is worth a message to a worker: some ten milliseconds. */
const LEAST_BATCH = 5e7;
/** A long sweep uses batches up to this much larger, shrinking towards its end. */
const MOST_BATCH = 50 * LEAST_BATCH;
/** However cheap its fits, a batch's results stay small. */
const MOST_FITS = 200;

/** Places in the plan, in batches. The costliest go first, so that the workers finish together. */
export function batches(plan: readonly FitIdentity[], fitIndexes: readonly number[], workload: Workload): number[][] {
  const costs = fitIndexes.map((fitIndex) => costOf(plan[fitIndex], workload));
  const result: number[][] = [];
  let room = 0;
  let left = sum(costs);
  for (const k of [...costs.keys()].sort((a, b) => costs[b] - costs[a])) {
    if (room < costs[k] || result[result.length - 1].length === MOST_FITS) {
      result.push([]);
      room = Math.min(MOST_BATCH, Math.max(LEAST_BATCH, left / 50));
    }
    result[result.length - 1].push(fitIndexes[k]);
    room -= costs[k];
    left -= costs[k];
  }
  return result;
}
