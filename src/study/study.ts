import * as v from "valibot";
import { checkFittable } from "../fit/error.ts";
import type { Measures } from "../fit/measure.ts";
import { RECIPE_OPTIONS, type RecipeOptions, toRecipe } from "../fit/recipe.ts";
import { type FitIdentity, modelIndex } from "../fit/verdict.ts";
import { trainingSet } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { callback, conform, positive, whole } from "../model/schema.ts";
import { lowest } from "../model/statistics.ts";
import { Pool, POOL_OPTIONS, type PoolOptions } from "../pool/pool.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions, toProblem } from "../target/problem.ts";
import { previewOf } from "../target/preview.ts";
import { summariseTarget } from "../target/summary.ts";
import { formulaStandard, tableStandard } from "./choose.ts";
import { detail, formClass, judge } from "./classes.ts";
import type { Outcome } from "./outcome.ts";
import { byError } from "./ranking.ts";
import type { EquivalenceClass, Study, StudySettings } from "./result.ts";
import { runSweep } from "./run-sweep.ts";
import { planSweep, SWEEP_OPTIONS, type SweepOptions } from "./sweep.ts";
import { STUDY_TASKS } from "./tasks.ts";

type IndexFunction = (fit: FitIdentity & Measures) => number | Promise<number>;

export interface StudyOptions extends TargetOptions, SweepOptions, RecipeOptions, PoolOptions {
  /** ε, the largest NRMSE of a member of the class. The default depends on the noise. */
  readonly tolerance?: number;
  /** How many members get their full geometry; 5 by default. */
  readonly top?: number;
  /** Replaces the model index: the member with the lowest value wins. */
  readonly modelIndex?: IndexFunction;
}

const STUDY_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...SWEEP_OPTIONS,
  ...RECIPE_OPTIONS,
  ...POOL_OPTIONS,
  tolerance: v.optional(positive),
  top: v.optional(v.pipe(whole(1), v.maxValue(1000, "must be at most 1000")), 5),
  modelIndex: callback<IndexFunction>(),
});

async function indexAll(outcomes: readonly Outcome[], index: IndexFunction | undefined): Promise<(number | null)[]> {
  if (!index) return outcomes.map(({ measures }) => (measures.failed ? null : modelIndex(measures)));
  const indexOne = async ({ identity, measures }: Outcome): Promise<number | null> => {
    if (measures.failed) return null;
    const value = await index({ ...identity, ...measures });
    if (!Number.isFinite(value)) throw new InputError(`modelIndex must return a finite number, not ${value}.`);
    return value;
  };
  return Promise.all(outcomes.map(indexOne));
}

/**
 * Fits many small networks to a target, forms the class of those that fit equally well, takes their geometry, and
 * chooses one. The result depends only on the target and the options, not on the workers or the platform.
 */
export async function study(target: Target, options: StudyOptions = {}): Promise<Study> {
  const given = conform(STUDY_OPTIONS, options, "Bad option");
  const problem = await toProblem(target, given);
  checkFittable(problem);
  const { depths, widths, activations, seeds, seed, noise, top, tolerance: wanted } = given;
  const recipe = toRecipe(given, problem.data.x.rows, "sweep");
  const sweep = { depths, ...(widths && { widths }), activations, seeds, seed, noise };
  const settings: StudySettings = { ...sweep, ...recipe, top, ...(wanted && { tolerance: wanted }) };
  const plan = planSweep(sweep, problem);
  const workload = { problem, recipe, seed };
  const { default: script } = await import("#embedded/task-worker");
  const pool = new Pool({ tasks: STUDY_TASKS, script }, workload, given);
  try {
    given.onProgress?.({ stage: "fit", done: 0, total: plan.length });
    const outcomes = await runSweep(pool, plan, workload, (_, done) =>
      given.onProgress?.({ stage: "fit", done, total: plan.length }),
    );
    const indexes = await indexAll(outcomes, given.modelIndex);
    const standard = problem.holdout
      ? formulaStandard(settings)
      : await tableStandard(pool, workload, settings, outcomes, indexes);
    const fits = judge(workload, outcomes, indexes, standard);
    const findings = { pool, workload, outcomes, fits };
    const classes: EquivalenceClass[] = [];
    for (const level of noise) classes.push(await formClass(findings, level, top));
    const eligible = [...fits.keys()].filter(
      (place) => fits[place].inClass && fits[place].noise === noise[0] && standard.mayWin(place),
    );
    const winner = lowest(byError(fits, eligible), (place) => indexes[place]!);
    const [best = null] = await detail(findings, winner === undefined ? [] : [winner]);
    return {
      format: "sloppynet/study",
      version: 1,
      target: summariseTarget(problem),
      settings,
      tolerance: standard.tolerance,
      toleranceRule: standard.toleranceRule,
      indexRule: given.modelIndex ? "the caller's own function" : "parameters × (parameters − effective rank) × FLOPs",
      fits,
      classes,
      best,
      straightLine: standard.straightLine,
      preview: previewOf(problem, trainingSet(workload, noise[0]).data),
    };
  } finally {
    pool.close();
  }
}
