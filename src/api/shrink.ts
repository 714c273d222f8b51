import * as v from "valibot";
import { checkLoss } from "../engine/passes.ts";
import {
  criterionOf,
  estimate,
  givenTolerance,
  metricOf,
  TOLERANCE_OPTIONS,
  type ToleranceOptions,
} from "../fit/criterion.ts";
import { checkFittable, judgedNrmse } from "../fit/error.ts";
import { Evidence } from "../fit/evidence.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { TABLES } from "../fit/tuning.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import type { Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, whole } from "../model/schema.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import { EFFORT_OPTIONS, type EffortOptions } from "../shrink/goal.ts";
import { shrinkNetwork, type ShrunkNetwork } from "../shrink/shrink-network.ts";
import { SHRINK_TASKS } from "../shrink/tasks.ts";
import { type Problem, TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { samplerOf } from "../target/sampled.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";
import { toProblem } from "../target/to-problem.ts";

export interface ShrinkOptions extends TargetOptions, ToleranceOptions, EffortOptions, PoolOptions {
  readonly seed?: number;
  /** True keeps the network of each of the `steps`. */
  readonly snapshots?: boolean;
}

export interface ShrinkResult extends ShrunkNetwork {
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

/** For a table, a little over the network's own error. */
function defaultTolerance(network: Network, problem: Problem): number {
  if (problem.holdout) return DEFAULT_TOLERANCE;
  const estimated = estimate(network, problem, "nrmse");
  return Math.max(
    DEFAULT_TOLERANCE,
    TABLES.classMargin * (estimated < Infinity ? estimated : judgedNrmse(network, problem)),
  );
}

/** Searches for a smaller network within a tolerance of the target. It never returns one that is worse on both counts. */
export async function shrink(network: Network, target: Target, options: ShrinkOptions = {}): Promise<ShrinkResult> {
  const given = conform(SHRINK_OPTIONS, options, "Bad option");
  const metric = metricOf(given);
  const start = checkNetwork(network);
  const problem = await toProblem(target, given, start, { encoding: start.encoding, relative: metric === "relative" });
  checkFittable(problem);
  checkLoss(judgedNrmse(start, problem));
  const tolerance = givenTolerance(given) ?? defaultTolerance(start, problem);
  const goal = {
    criterion: criterionOf(problem, metric, tolerance),
    dense: given.dense ?? false,
    noise: 0,
    snapshots: given.snapshots,
  };
  const workload = { problem, recipe: STANDARD_RECIPE, seed: given.seed, metric };
  const shrunk = await withPool(SHRINK_TASKS, workload, given, (pool) => {
    const evidence = new Evidence(workload, samplerOf(problem.formula, target), pool);
    return shrinkNetwork({ pool, evidence, goal, effort: given.effort ?? 1, onProgress: given.onProgress }, start);
  });
  return { ...shrunk, target: summariseTarget(problem), tolerance };
}
