import * as v from "valibot";
import { checkLoss } from "../engine/passes.ts";
import {
  criterionOf,
  givenTolerance,
  metricOf,
  tableEstimate,
  TOLERANCE_OPTIONS,
  type ToleranceOptions,
} from "../fit/criterion.ts";
import { checkFittable, nrmseOf } from "../fit/error.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { DEFAULT_TOLERANCE, TABLE_MARGIN } from "../fit/verdict.ts";
import type { Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { conform, whole } from "../model/schema.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import { EFFORT_OPTIONS, type EffortOptions } from "../shrink/goal.ts";
import { searchSmallest, type Shrunk } from "../shrink/search.ts";
import { SHRINK_TASKS, type ShrinkPool } from "../shrink/tasks.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { toProblem } from "../target/to-problem.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface ShrinkOptions extends TargetOptions, ToleranceOptions, EffortOptions, PoolOptions {
  readonly seed?: number;
  /** True keeps the network of each of the `steps`. */
  readonly snapshots?: boolean;
}

export interface ShrinkResult extends Shrunk {
  readonly target: TargetSummary;
  readonly tolerance: number;
}

const SHRINK_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  ...TOLERANCE_OPTIONS,
  seed: v.optional(whole(0), 0),
  snapshots: v.optional(v.boolean()),
});

/** Searches for a smaller network within a tolerance of the target. It never returns one that is worse on both counts. */
export async function shrink(network: Network, target: Target, options: ShrinkOptions = {}): Promise<ShrinkResult> {
  const given = conform(SHRINK_OPTIONS, options, "Bad option");
  const metric = metricOf(given);
  const start = checkNetwork(network);
  const problem = await toProblem(target, given, start);
  checkFittable(problem);
  const nrmse = checkLoss(nrmseOf(start, problem.data));
  const estimated = tableEstimate(nrmse, nonzeroCount(start), problem.data);
  const ownError = problem.holdout ? 0 : estimated < Infinity ? estimated : nrmse;
  const tolerance = givenTolerance(given) ?? Math.max(DEFAULT_TOLERANCE, TABLE_MARGIN * ownError);
  const goal = {
    criterion: criterionOf(problem, metric, tolerance),
    dense: given.dense ?? false,
    noise: 0,
    snapshots: given.snapshots,
  };
  const workload = { problem, recipe: STANDARD_RECIPE, seed: given.seed, metric };
  const shrunk = await withPool(SHRINK_TASKS, workload, given, (pool: ShrinkPool) =>
    searchSmallest({ pool, workload, goal, effort: given.effort ?? 1, onProgress: given.onProgress }, [start]),
  );
  return { ...shrunk, target: summariseTarget(problem), tolerance };
}
