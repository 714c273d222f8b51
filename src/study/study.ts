import * as v from "valibot";
import { checkFittable } from "../fit/error.ts";
import type { Measures } from "../fit/measure.ts";
import { type Recipe, RECIPE_OPTIONS, type RecipeOptions, toRecipe } from "../fit/recipe.ts";
import { type FitIdentity, modelIndex } from "../fit/verdict.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import type { Network } from "../model/network.ts";
import { callback, conform, positive, unchecked, whole } from "../model/schema.ts";
import { Pool, POOL_OPTIONS, type PoolOptions } from "../pool/pool.ts";
import { checkOneTolerance, EFFORT_OPTIONS, type EffortOptions } from "../shrink/goal.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions, toProblem } from "../target/problem.ts";
import { previewOf } from "../target/preview.ts";
import { summariseTarget } from "../target/summary.ts";
import { formulaStandard, tableStandard } from "./choose.ts";
import { formClass, judge, scaledTolerance } from "./classes.ts";
import { networkOfOutcome, type Outcome } from "./outcome.ts";
import { type Journal, openJournal } from "./journal.ts";
import type { EquivalenceClass, Study, StudySettings } from "./result.ts";
import { expectedSeconds, runSweep } from "./run-sweep.ts";
import { chooseWinner, shrinkClass, solutionsOf } from "./smallest.ts";
import { defaultSeeds, planSweep, SWEEP_OPTIONS, type SweepOptions } from "./sweep.ts";
import { gatherShards, type NamedJournals, type Shard, shareOf, signOff } from "./shards.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";

type IndexFunction = (fit: FitIdentity & Measures) => number | Promise<number>;

/** A fit as it finishes, before any tolerance is applied. */
export interface FinishedFit extends FitIdentity, Measures {
  /** Its place in the study's `fits`. */
  readonly index: number;
  /** By the default formula. It is null if the fit failed, as is the network. */
  readonly modelIndex: number | null;
  readonly network: Network | null;
}

export type StudyStart = Pick<Study, "target" | "settings" | "preview">;

export interface StudyOptions extends TargetOptions, SweepOptions, RecipeOptions, EffortOptions, PoolOptions {
  /** ε, the largest NRMSE of a member of the class. The default depends on the noise. */
  readonly tolerance?: number;
  /** How many members get their full geometry; 5 by default. */
  readonly top?: number;
  /** Replaces the model index: the member with the lowest value wins. */
  readonly modelIndex?: IndexFunction;
  /** False skips the search for a network smaller than the winner. */
  readonly shrink?: boolean;
  /** Keeps each finished fit, and supplies those of an earlier run. It cannot cross to a `createWorker` worker. */
  readonly journal?: Journal;
  /** Called once the target and the options have been accepted, before the first fit, with a rough time for all fits on one core. */
  readonly onStart?: (start: StudyStart, coreSeconds: number) => unknown;
  /** Gets each fit as it finishes, in no fixed order. */
  readonly onFit?: (fit: FinishedFit) => unknown;
  /** Gets the study as soon as it has its winner, before that search. */
  readonly onWinner?: (study: Study) => unknown;
}

const STUDY_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...SWEEP_OPTIONS,
  ...RECIPE_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  shrink: v.optional(v.boolean(), true),
  journal: unchecked<Journal>(),
  onStart: callback<(start: StudyStart, coreSeconds: number) => unknown>(),
  onFit: callback<(fit: FinishedFit) => unknown>(),
  onWinner: callback<(study: Study) => unknown>(),
  tolerance: v.optional(positive),
  top: v.optional(v.pipe(whole(1), v.maxValue(1000, "must be at most 1000")), 5),
  modelIndex: callback<IndexFunction>(),
});

function defaultIndex({ measures }: Outcome): number | null {
  return measures.failed ? null : modelIndex(measures);
}

async function indexAll(outcomes: readonly Outcome[], index: IndexFunction | undefined): Promise<(number | null)[]> {
  if (!index) return outcomes.map(defaultIndex);
  const indexOne = async ({ identity, measures }: Outcome): Promise<number | null> => {
    if (measures.failed) return null;
    const value = await index({ ...identity, ...measures });
    if (!Number.isFinite(value)) throw new InputError(`modelIndex must return a finite number, not ${value}.`);
    return value;
  };
  return Promise.all(outcomes.map(indexOne));
}

function finishedFit(workload: Workload, outcome: Outcome, index: number): FinishedFit {
  const { identity, measures } = outcome;
  return {
    ...identity,
    ...measures,
    index,
    modelIndex: defaultIndex(outcome),
    network: measures.failed ? null : networkOfOutcome(workload, outcome),
  };
}

function settingsOf(given: v.InferOutput<typeof STUDY_OPTIONS>, recipe: Recipe): StudySettings {
  const { depths, widths, activations, seeds, seed, noise, top, tolerance, maxError, dense, effort, shrink } = given;
  const chosen = {
    depths,
    widths,
    activations,
    seeds,
    seed,
    noise,
    ...recipe,
    top,
    tolerance,
    maxError,
    dense: dense || undefined,
    effort,
    shrink: shrink ? undefined : false,
  };
  return Object.fromEntries(
    Object.entries(chosen).filter(([, value]) => value !== undefined),
  ) as unknown as StudySettings;
}

function startOf(workload: Workload, settings: StudySettings): StudyStart {
  const { problem } = workload;
  return {
    target: summariseTarget(problem),
    settings,
    preview: previewOf(problem, trainingSet(workload, settings.noise[0]).data),
  };
}

async function poolFor(workload: Workload, options: PoolOptions): Promise<StudyPool> {
  const { default: script } = await import("#embedded/task-worker");
  return new Pool({ tasks: STUDY_TASKS, script }, workload, options);
}

interface Prepared {
  readonly workload: Workload;
  readonly settings: StudySettings;
  readonly plan: readonly FitIdentity[];
  /** The fits that need not be made again. */
  readonly known?: ReadonlyMap<string, Outcome>;
}

async function prepare(target: Target, options: StudyOptions): Promise<Prepared> {
  const given = conform(STUDY_OPTIONS, options, "Bad option");
  checkOneTolerance(given);
  const problem = await toProblem(target, given);
  checkFittable(problem);
  const recipe = toRecipe(given, problem, "sweep");
  const settings = settingsOf({ ...given, seeds: given.seeds ?? defaultSeeds(problem) }, recipe);
  const plan = planSweep(settings, problem);
  const workload = { problem, recipe, seed: given.seed, absolute: given.maxError !== undefined };
  await given.onStart?.(startOf(workload, settings), expectedSeconds(plan, workload));
  return { workload, settings, plan, known: given.journal && (await openJournal(given.journal, workload)) };
}

async function conduct({ workload, settings, plan, known }: Prepared, given: StudyOptions): Promise<Study> {
  const { problem } = workload;
  const pool = await poolFor(workload, given);
  try {
    const progress = (done: number): void => given.onProgress?.({ stage: "fit", done, total: plan.length });
    progress(0);
    const deliveries: Promise<unknown>[] = [];
    const outcomes = await runSweep(pool, plan, workload, { known, journal: given.journal }, (outcome, done, place) => {
      progress(done);
      if (!given.onFit) return;
      const delivery = Promise.resolve(given.onFit(finishedFit(workload, outcome, place)));
      // A rejection is thrown below, and must not count as unhandled until then.
      delivery.catch(() => undefined);
      deliveries.push(delivery);
    });
    await Promise.all(deliveries);
    const indexes = await indexAll(outcomes, given.modelIndex);
    const standard =
      problem.holdout || workload.absolute
        ? formulaStandard(settings)
        : await tableStandard(pool, workload, settings, outcomes, indexes);
    const findings = { pool, workload, outcomes, fits: judge(workload, outcomes, indexes, standard) };
    const classes: EquivalenceClass[] = [];
    for (const level of settings.noise) classes.push(await formClass(findings, level, settings.top));
    const result: Study = {
      format: "sloppynet/study",
      version: 1,
      ...startOf(workload, settings),
      tolerance: standard.tolerance,
      scaledTolerance: scaledTolerance(workload, standard.tolerance),
      toleranceRule: standard.toleranceRule,
      indexRule: given.modelIndex ? "the caller's own function" : "parameters × (parameters − effective rank) × FLOPs",
      fits: findings.fits,
      classes,
      solutions: solutionsOf(findings, settings.noise[0]),
      best: await chooseWinner(findings, standard, settings),
      smallest: null,
      straightLine: standard.straightLine,
    };
    await given.onWinner?.(result);
    return settings.shrink === false ? result : { ...result, smallest: await shrinkClass(findings, result, given) };
  } finally {
    pool.close();
  }
}

/**
 * Fits many small networks to a target, forms the class of those that fit equally well, takes their geometry, chooses
 * one, and searches below it. The result depends only on the target and the options, not on the workers or the platform.
 */
export async function study(target: Target, options: StudyOptions = {}): Promise<Study> {
  return conduct(await prepare(target, options), options);
}

/** Makes one shard's share of a study's fits, into its journal, and returns how many that is. */
export async function studyShard(
  target: Target,
  shard: Shard,
  options: StudyOptions & { readonly journal: Journal },
): Promise<number> {
  const [index, count] = conform(v.strictTuple([whole(1), whole(1)]), shard, "Bad shard");
  if (index > count) throw new InputError(`There is no shard ${index} of ${count}.`);
  const { workload, settings, plan, known } = await prepare(target, options);
  const share = shareOf(plan, workload, shard);
  const pool = await poolFor(workload, options);
  try {
    await runSweep(pool, share, workload, { known, journal: options.journal }, (_, done) =>
      options.onProgress?.({ stage: "fit", done, total: share.length }),
    );
  } finally {
    pool.close();
  }
  signOff(options.journal, { shard, settings, workload });
  return share.length;
}

/** Joins a study's shards into exactly the result of a single run. */
export async function merge(
  shards: NamedJournals,
  options: PoolOptions & Pick<StudyOptions, "onWinner"> = {},
): Promise<Study> {
  const given = conform(
    v.strictObject({ ...POOL_OPTIONS, onWinner: STUDY_OPTIONS.entries.onWinner }),
    options,
    "Bad option",
  );
  const { workload, settings, known } = await gatherShards(shards);
  return conduct({ workload, settings, plan: planSweep(settings, workload.problem), known }, given);
}
