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
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { type Network, parameterCount, withoutClaims } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, whole } from "../model/schema.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import { EFFORT_OPTIONS, type EffortOptions } from "../shrink/goal.ts";
import { shrinkNetwork, type ShrunkNetwork } from "../shrink/shrink-network.ts";
import { SHRINK_TASKS } from "../shrink/tasks.ts";
import { prepareProblem } from "../study/prepare.ts";
import type { Study } from "../study/result.ts";
import { runStudy } from "../study/study.ts";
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
  /** The given network's, measured as the result's `nrmse` is. */
  readonly givenNrmse: number;
}

const SHRINK_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  ...TOLERANCE_OPTIONS,
  seed: v.optional(whole(0), 0),
  snapshots: v.optional(v.boolean()),
});

/** A network whose estimate is over this many times its error on a table may have memorised the rows. */
const MAY_MEMORISE = 1.05;
/** Below this, the search's own fresh starts cover all that a study would try. */
const FEW_PARAMETERS = 20;

/** What fresh networks with the same activations reach on the table. */
async function referenceStudy(
  network: Network,
  own: number,
  problem: Problem,
  options: ShrinkOptions,
): Promise<Study | null> {
  if (problem.holdout || metricOf(options) !== "nrmse" || parameterCount(network) <= FEW_PARAMETERS) return null;
  if (estimate(network, problem, "nrmse", { nrmse: own }) <= MAY_MEMORISE * own) return null;
  const activations = new Set(network.layers.slice(0, -1).map(({ activation }) => activation));
  const { workers, workerFactory, signal, onProgress, seed } = options;
  const settings = { workers, workerFactory, signal, onProgress, seed, seeds: 1, shrink: false, grow: true };
  return runStudy(
    prepareProblem(problem, { ...settings, ...(activations.size > 0 && { activations: [...activations] }) }),
    [],
    settings,
  );
}

/**
 * For a table, a cautious figure for the network's error on new rows. As far as it fits these rows better than the noise
 * allows, it fits new ones worse (Mallows 1973). Fresh networks only bound the noise, so half of that is counted.
 */
function defaultTolerance(network: Network, own: number, problem: Problem, reference: Study | null): number {
  if (problem.holdout) return DEFAULT_TOLERANCE;
  const noise = reference?.tolerance ?? MAY_MEMORISE * own;
  const expected = Math.min(MAY_MEMORISE * noise, Math.sqrt(Math.max(0, 1.5 * noise * noise - 0.5 * own * own)));
  return Math.max(DEFAULT_TOLERANCE, own, Math.min(expected, estimate(network, problem, "nrmse", { nrmse: own })));
}

/** Searches for a smaller network within a tolerance of the target. It never returns one that is worse on both counts. */
export async function shrink(network: Network, target: Target, options: ShrinkOptions = {}): Promise<ShrinkResult> {
  const given = conform(SHRINK_OPTIONS, options, "Bad option");
  const metric = metricOf(given);
  const start = checkNetwork(network);
  const problem = await toProblem(target, given, start, { encoding: start.encoding, relative: metric === "relative" });
  checkFittable(problem);
  const givenNrmse = checkLoss(judgedNrmse(start, problem));
  const reference = await referenceStudy(start, givenNrmse, problem, given);
  const others = reference ? [reference.best ?? [], reference.classes[0].top.slice(0, 2)].flat() : [];
  const tolerance = givenTolerance(given) ?? defaultTolerance(start, givenNrmse, problem, reference);
  const goal = {
    criterion: criterionOf(problem, metric, tolerance),
    dense: given.dense ?? false,
    noise: 0,
    snapshots: given.snapshots,
  };
  const workload = { problem, recipe: STANDARD_RECIPE, seed: given.seed, metric };
  const shrunk = await withPool(SHRINK_TASKS, workload, given, (pool) => {
    const evidence = new Evidence(workload, samplerOf(problem.formula, target), pool);
    return shrinkNetwork(
      { pool, evidence, goal, effort: given.effort ?? 1, onProgress: given.onProgress },
      start,
      others.map((fit) => withoutClaims(fit.network)),
      !problem.holdout && givenTolerance(given) === undefined,
    );
  });
  return { ...shrunk, target: summariseTarget(problem), tolerance, givenNrmse };
}
