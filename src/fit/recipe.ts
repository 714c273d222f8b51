import * as v from "valibot";
import { type Optimizer, OPTIMIZERS } from "../engine/training.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { nonNegative, positive, whole } from "../model/schema.ts";
import { flagOf } from "../model/text.ts";
import { isTable, type Problem, type TargetOptions } from "../target/problem.ts";
import { type Initialization, INITIALIZATIONS } from "./initialize.ts";

const STANDARDIZATIONS = ["both", "inputs", "outputs", "none"] as const;
export type Standardization = (typeof STANDARDIZATIONS)[number];

/** How a network is trained. */
export interface RecipeOptions {
  /** Levenberg–Marquardt (the default), Adam, or L-BFGS (the default for cross-entropy). */
  readonly optimizer?: Optimizer;
  /** The most steps to take. */
  readonly steps?: number;
  /** For Adam, in place of `steps`: passes over the data. */
  readonly epochs?: number;
  /** For Adam; 0.01 by default. */
  readonly learningRate?: number;
  /** For Adam; all samples by default. */
  readonly batchSize?: number;
  /**
   * Adds this × |parameters|² to the loss. `"auto"` shrinks with the error, so that it tames noisy fits and spares
   * exact ones; it is the default for a formula. `"evidence"`, the default for a table, also adapts to the weights' size.
   * Neither is the default for Adam and for data that is not standardised, where it is 0.
   */
  readonly weightDecay?: number | "auto" | "evidence";
  readonly initialization?: Initialization;
  /** What to bring to mean 0 and deviation 1; both by default. The network keeps the scaling. */
  readonly standardize?: Standardization;
  /** Stop once the training NRMSE, or a classifier's log loss, is this low. */
  readonly stopAt?: number;
}

export const RECIPE_OPTIONS = {
  optimizer: v.optional(v.picklist(OPTIMIZERS)),
  steps: v.optional(whole(0)),
  epochs: v.optional(whole(0)),
  learningRate: v.optional(positive),
  batchSize: v.optional(whole(1)),
  weightDecay: v.optional(
    v.union([v.picklist(["auto", "evidence"]), nonNegative], 'must be "auto", "evidence" or a number of at least 0'),
  ),
  initialization: v.optional(v.picklist(INITIALIZATIONS), "spread"),
  standardize: v.optional(v.picklist(STANDARDIZATIONS), "both"),
  stopAt: v.optional(positive),
};

/** `RecipeOptions` with the defaults filled in. */
export interface Recipe extends Omit<RecipeOptions, "epochs"> {
  readonly optimizer: Optimizer;
  readonly steps: number;
  readonly weightDecay: number | "auto" | "evidence";
  readonly initialization: Initialization;
  readonly standardize: Standardization;
}

/** A single fit can afford to run longer than each of a sweep's. */
const DEFAULT_STEPS = {
  sweep: { lm: 100, adam: 2000, lbfgs: 500 },
  single: { lm: 500, adam: 2000, lbfgs: 2500 },
};

/** Under its prior, cross-entropy has no long flat valleys. */
const CLASSIFIER_STEPS = { sweep: 150, single: 1000 };

/** For the fits that the program makes of its own accord. */
export const STANDARD_RECIPE: Recipe = {
  optimizer: "lm",
  steps: 200,
  weightDecay: "evidence",
  initialization: "spread",
  standardize: "both",
};

/** Whether the user gave samples or a recipe. Such a fit is an experiment, and gets nothing that was not asked for. */
export function isSpelledOut(options: RecipeOptions & Pick<TargetOptions, "samples">): boolean {
  return [...Object.keys(RECIPE_OPTIONS), "samples"].some(
    (name) => options[name as keyof typeof options] !== undefined,
  );
}

const ADAM_OPTIONS = ["epochs", "learningRate", "batchSize"] as const;

export function toRecipe(
  options: v.InferOutput<v.ObjectSchema<typeof RECIPE_OPTIONS, undefined>>,
  problem: Problem,
  use: keyof typeof DEFAULT_STEPS,
): Recipe {
  const { data } = problem;
  const {
    optimizer = data.labelled ? "lbfgs" : "lm",
    epochs,
    batchSize,
    initialization,
    standardize,
    stopAt,
  } = options;
  const samples = data.x.rows;
  const adam = optimizer === "adam";
  const misplaced = ADAM_OPTIONS.find((option) => !adam && options[option] !== undefined);
  if (misplaced)
    throw new InputError(`${flagOf(misplaced)} applies only to Adam. Add --optimizer adam, or leave it out.`);
  if (epochs !== undefined && options.steps !== undefined) throw new InputError("Give --steps or --epochs, not both.");
  const steps =
    epochs === undefined
      ? (options.steps ??
        (data.labelled && optimizer === "lbfgs" ? CLASSIFIER_STEPS[use] : DEFAULT_STEPS[use][optimizer]))
      : epochs * Math.ceil(samples / (batchSize ?? samples));
  checkLimit("steps", steps, "steps", "Lower --steps or --epochs.");
  return {
    optimizer,
    steps,
    ...(adam && { learningRate: options.learningRate ?? 0.01 }),
    ...(batchSize && { batchSize }),
    weightDecay: options.weightDecay ?? (adam || standardize !== "both" ? 0 : usualDecay(problem)),
    initialization,
    standardize,
    ...(stopAt && { stopAt }),
  };
}

export function usualDecay(problem: Problem): "auto" | "evidence" {
  return isTable(problem) ? "evidence" : "auto";
}
