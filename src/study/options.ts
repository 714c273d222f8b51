// What a caller can ask of a study, and the settings that come of it.

import * as v from "valibot";
import { TOLERANCE_OPTIONS, type ToleranceOptions } from "../judge/criterion.ts";
import type { Measures } from "../judge/measure.ts";
import { type Recipe, RECIPE_OPTIONS, type RecipeOptions } from "../fit/recipe.ts";
import type { FitIdentity } from "../judge/fit.ts";
import type { Network } from "../model/network.ts";
import { callback, whole } from "../model/schema.ts";
import { POOL_OPTIONS, type PoolOptions } from "../pool/pool.ts";
import { EFFORT_OPTIONS, type EffortOptions } from "../search/goal.ts";
import { TARGET_OPTIONS, type TargetOptions } from "../target/problem.ts";
import { SCALE_OPTIONS, type ScaleOptions } from "../target/scales.ts";
import { STRUCTURE_OPTIONS, type StructureOptions } from "../target/structure.ts";
import { type Journal, journalSchema } from "./journal.ts";
import type { Study, StudySettings } from "./result.ts";
import { SWEEP_OPTIONS, type SweepOptions } from "./sweep.ts";

export type IndexFunction = (fit: FitIdentity & Measures) => number | Promise<number>;

/** A fit as it finishes, before any tolerance is applied. */
export interface FinishedFit extends FitIdentity, Measures {
  /** Its place in the study's `fits`. */
  readonly index: number;
  /** By the default formula. It is null if the fit failed, as is the network. */
  readonly modelIndex: number | null;
  readonly network: Network | null;
}

export type StudyStart = Pick<Study, "target" | "settings" | "preview">;

export interface StudyOptions
  extends
    TargetOptions,
    StructureOptions,
    ScaleOptions,
    SweepOptions,
    RecipeOptions,
    ToleranceOptions,
    EffortOptions,
    PoolOptions {
  /** How many members get their full geometry; 5 by default. */
  readonly top?: number;
  /** Replaces the model index: the member with the lowest value wins. */
  readonly modelIndex?: IndexFunction;
  /** Whether to grow networks if the sweep has no winner. By default, unless depths, widths, samples or a recipe are given. */
  readonly grow?: boolean;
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

export const STUDY_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...STRUCTURE_OPTIONS,
  ...SCALE_OPTIONS,
  ...SWEEP_OPTIONS,
  ...RECIPE_OPTIONS,
  ...EFFORT_OPTIONS,
  ...POOL_OPTIONS,
  grow: v.optional(v.boolean()),
  shrink: v.optional(v.boolean(), true),
  journal: v.optional(journalSchema),
  onStart: callback<(start: StudyStart, coreSeconds: number) => unknown>(),
  onFit: callback<(fit: FinishedFit) => unknown>(),
  onWinner: callback<(study: Study) => unknown>(),
  ...TOLERANCE_OPTIONS,
  top: v.optional(v.pipe(whole(1), v.maxValue(1000, "must be at most 1000")), 5),
  modelIndex: callback<IndexFunction>(),
});

export function settingsOf(
  given: v.InferOutput<typeof STUDY_OPTIONS>,
  recipe: Recipe,
  log: readonly string[],
): StudySettings {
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
    relativeError: given.relativeError,
    float32: given.float32 || undefined,
    dense: dense || undefined,
    effort,
    shrink: shrink ? undefined : false,
    grow: given.grow || undefined,
    loss: given.loss,
    log: log.length > 0 ? log : undefined,
  };
  return Object.fromEntries(
    Object.entries(chosen).filter(([, value]) => value !== undefined),
  ) as unknown as StudySettings;
}
