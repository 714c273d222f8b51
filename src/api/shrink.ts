import * as v from "valibot";
import { checkLoss, outputsOf } from "../engine/passes.ts";
import { checkFittable, judgedNrmse } from "../fit/error.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { givenTolerance, metricOf, TOLERANCE_OPTIONS, type ToleranceOptions } from "../judge/criterion.ts";
import { Evidence } from "../judge/evidence.ts";
import { DEFAULT_TOLERANCE } from "../judge/fit.ts";
import { checkFloat32Target } from "../judge/float32.ts";
import { foldsJudgeOf, judgeOf } from "../judge/judge-of.ts";
import { scoringOf } from "../judge/scoring.ts";
import { type Activation, activationName } from "../model/activation.ts";
import type { Network, Scores } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, setOf, whole } from "../model/schema.ts";
import { ARITHMETIC_UNITS } from "../model/units.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import { EFFORT_OPTIONS, type EffortOptions } from "../search/goal.ts";
import { shrinkNetwork, type ShrunkNetwork } from "../search/shrink-network.ts";
import { helpOnTable } from "../study/shrink-on-table.ts";
import { STUDY_TASKS, type StudyPool } from "../study/tasks.ts";
import { type Target, TARGET_OPTIONS, type TargetOptions } from "../target/problem.ts";
import { samplerOf } from "../target/sampled.ts";
import { STRUCTURE_OPTIONS, type StructureOptions } from "../target/structure.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";
import { suitedTo, toProblem } from "../target/to-problem.ts";

export interface ShrinkOptions extends TargetOptions, StructureOptions, ToleranceOptions, EffortOptions, PoolOptions {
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
  /** How a table's rows were held out, if not one by one. */
  readonly notes?: readonly string[];
}

const SHRINK_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...STRUCTURE_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  ...TOLERANCE_OPTIONS,
  seed: v.optional(whole(0), 0),
  activations: v.optional(setOf(activationName)),
  snapshots: v.optional(v.boolean()),
});

/** The `wanted` activations, if the network has any other. */
function otherUnits({ layers }: Network, wanted: readonly Activation[] | undefined): Activation[] | undefined {
  const kinds = wanted?.filter((activation) => activation !== "identity");
  const fits = layers.every(({ activation }) => activation === "identity" || wanted?.includes(activation));
  return kinds?.length && !fits ? kinds : undefined;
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
  const start = suitedTo(problem, checked);
  const givenNrmse = checkLoss(judgedNrmse(start, problem));
  const asked = givenTolerance(given);
  const { effort = 1, dense = false, snapshots, onProgress, seed, float32 } = given;
  const workload = { problem, recipe: STANDARD_RECIPE, seed, metric, float32 };
  if (float32) checkFloat32Target(problem, metric, asked);
  const units = otherUnits(start, given.activations ?? (float32 ? ARITHMETIC_UNITS : undefined));
  const { scores } = scoringOf(problem).figures(() => outputsOf(start, problem.data.x));

  return withPool(STUDY_TASKS, workload, given, async (pool: StudyPool) => {
    const judge = foldsJudgeOf(workload, 0);
    const help =
      judge && (await helpOnTable(start, judge, workload, pool, { seed, float32, onProgress, activations: units }));
    const tolerance = asked ?? help?.tolerance ?? DEFAULT_TOLERANCE;
    const evidence = new Evidence(workload, samplerOf(problem.formula, target), pool);
    const search = { pool, evidence, goal: { tolerance, float32, dense, noise: 0, snapshots }, effort, onProgress };
    const { notes } = judgeOf(workload, 0);
    // A network that is worse than guessing sets no tolerance.
    const setsTolerance = help && !asked && givenNrmse <= 1;
    return {
      ...(await shrinkNetwork(search, start, { ...help, setsTolerance, units })),
      target: summariseTarget(problem),
      tolerance,
      givenNrmse,
      ...(notes.length > 0 && { notes }),
      ...(scores && { givenScores: scores }),
    };
  });
}
