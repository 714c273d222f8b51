import * as v from "valibot";
import { checkLoss, outputsOf } from "../engine/passes.ts";
import {
  criterionOf,
  estimate,
  givenTolerance,
  metricOf,
  TOLERANCE_OPTIONS,
  type ToleranceOptions,
} from "../fit/criterion.ts";
import { checkFittable, judgedNrmse, type Metric } from "../fit/error.ts";
import { Evidence } from "../fit/evidence.ts";
import { checkFloat32Target } from "../fit/float32.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { asShown, fromShown, scoresOf } from "../fit/scores.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { type Activation, activationName } from "../model/activation.ts";
import { type Network, parameterCount, type Scores } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, setOf, whole } from "../model/schema.ts";
import { ARITHMETIC_UNITS } from "../model/units.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import { candidateOf, EFFORT_OPTIONS, type EffortOptions } from "../shrink/goal.ts";
import { describeShrunk } from "../shrink/search.ts";
import { shrinkNetwork, type ShrunkNetwork } from "../shrink/shrink-network.ts";
import { SHRINK_TASKS } from "../shrink/tasks.ts";
import { type Reference, withReference } from "../study/reference.ts";
import { shownShrunk } from "../study/shown.ts";
import { isTable, type Problem, type Target, TARGET_OPTIONS, type TargetOptions } from "../target/problem.ts";
import { samplerOf } from "../target/sampled.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";
import { suitedTo, toProblem } from "../target/to-problem.ts";

export interface ShrinkOptions extends TargetOptions, ToleranceOptions, EffortOptions, PoolOptions {
  readonly seed?: number;
  /** The units of the result. By default the given network's, or for `float32` rational and relu. */
  readonly activations?: readonly Activation[];
  /** True keeps the network of each of the `steps`. */
  readonly snapshots?: boolean;
}

export interface ShrinkResult extends ShrunkNetwork {
  readonly target: TargetSummary;
  readonly tolerance: number;
  /** The given network's, measured as the result's `nrmse` is. */
  readonly givenNrmse: number;
  /** For a classifier, on the table. Its tolerance and its cross-validated error are log losses. */
  readonly givenScores?: Scores;
}

const SHRINK_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  ...TOLERANCE_OPTIONS,
  seed: v.optional(whole(0), 0),
  activations: v.optional(setOf(activationName)),
  snapshots: v.optional(v.boolean()),
});

const NRMSE = { metric: "nrmse" } as const;

/** A network whose estimate is over this many times its error on a table may have memorised the rows. */
const MAY_MEMORISE = 1.05;
/** Below this, the search's own fresh starts cover all that a study would try. */
const FEW_PARAMETERS = 20;

/** The `wanted` activations, if the network has any other. */
function otherUnits({ layers }: Network, wanted: readonly Activation[] | undefined): Activation[] | undefined {
  const kinds = wanted?.filter((activation) => activation !== "identity");
  const fits = layers.every(({ activation }) => activation === "identity" || wanted?.includes(activation));
  return kinds?.length && !fits ? kinds : undefined;
}

function needsReference(network: Network, own: number, problem: Problem, metric: Metric): boolean {
  if (!isTable(problem) || metric !== "nrmse") return false;
  const mayHaveMemorised = estimate(network, problem, NRMSE, { nrmse: own }) > MAY_MEMORISE * own;
  return problem.data.labelled || (parameterCount(network) > FEW_PARAMETERS && mayHaveMemorised);
}

/**
 * For a table, a cautious figure for the network's error on new rows. As far as it fits these rows better than the noise
 * allows, it fits new ones worse (Mallows 1973). Fresh networks only bound the noise, so half of that is counted.
 */
function defaultTolerance(network: Network, own: number, problem: Problem, reference?: Reference): number {
  if (!isTable(problem)) return DEFAULT_TOLERANCE;
  const noise = reference?.noise ?? MAY_MEMORISE * own;
  const expected = Math.min(MAY_MEMORISE * noise, Math.sqrt(Math.max(0, 1.5 * noise * noise - 0.5 * own * own)));
  return Math.max(DEFAULT_TOLERANCE, own, Math.min(expected, estimate(network, problem, NRMSE, { nrmse: own })));
}

/** Searches for a smaller network within a tolerance of the target. It never returns one that is worse on both counts. */
export async function shrink(network: Network, target: Target, options: ShrinkOptions = {}): Promise<ShrinkResult> {
  const given = conform(SHRINK_OPTIONS, options, "Bad option");
  const metric = metricOf(given);
  const checked = checkNetwork(network);
  const problem = await toProblem(target, given, checked, {
    encoding: checked.encoding,
    relative: metric === "relative",
  });
  checkFittable(problem, metric);
  const { data } = problem;
  const start = suitedTo(problem, checked);
  const givenNrmse = checkLoss(judgedNrmse(start, problem));
  const asked = givenTolerance(given);
  const workload = { problem, recipe: STANDARD_RECIPE, seed: given.seed, metric, float32: given.float32 };
  if (given.float32) checkFloat32Target(problem, metric, asked);
  const others = otherUnits(start, given.activations ?? (given.float32 ? ARITHMETIC_UNITS : undefined));
  const { effort = 1, dense = false, snapshots, onProgress } = given;

  const shrinkWith = async (reference?: Reference): Promise<ShrinkResult> => {
    const tolerance = asked ? fromShown(asked, data) : defaultTolerance(start, givenNrmse, problem, reference);
    const goal = { criterion: criterionOf(problem, workload, tolerance), dense, noise: 0, snapshots };
    const first = candidateOf(start, goal, "start", Math.max(givenNrmse, reference?.noise ?? 0));
    const pruned = await reference?.pruned(others ? { ...first, size: Infinity } : first, goal, effort);
    const shrunk = await withPool(SHRINK_TASKS, workload, given, (pool) => {
      const search = {
        pool,
        evidence: new Evidence(workload, samplerOf(problem.formula, target), pool),
        goal,
        effort,
        onProgress,
      };
      if (pruned) return describeShrunk(search, pruned, first.steps[0]);
      return shrinkNetwork(search, start, reference?.members ?? [], isTable(problem) && !asked, others);
    });
    return {
      ...shownShrunk(shrunk, data),
      target: summariseTarget(problem),
      tolerance: asked ?? asShown(tolerance, data),
      givenNrmse,
      ...(data.labelled && { givenScores: scoresOf(outputsOf(start, data.x), data) }),
    };
  };
  return needsReference(start, givenNrmse, problem, metric)
    ? withReference(start, problem, { ...given, activations: others }, shrinkWith)
    : shrinkWith();
}
