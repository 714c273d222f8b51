import * as v from "valibot";
import { reporting } from "../engine/core.ts";
import { decrementOf } from "../engine/eigen.ts";
import { type Architecture, initialNetwork } from "../fit/architecture.ts";
import { scaledToleranceOf, standardForm, stiffValues } from "../fit/directions.ts";
import { checkFittable } from "../fit/error.ts";
import { Evidence } from "../judge/evidence.ts";
import { type History, measure, thinHistory } from "../judge/measure.ts";
import { isSpelledOut, type Recipe, RECIPE_OPTIONS, type RecipeOptions, toRecipe } from "../fit/recipe.ts";
import { type Redundancy, redundancyOf } from "../fit/redundancy.ts";
import { trainAndPolish } from "../fit/train.ts";
import { type Fit, formulaTolerance, isWithin, modelIndex, noiseLevel } from "../judge/fit.ts";
import { weightedFor } from "../fit/weighting.ts";
import { domainSamples, trainingSet } from "../judge/workload.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import { determinedThreshold } from "../geometry/spectrum.ts";
import { type Activation, activationName } from "../model/activation.ts";
import { balanced } from "../model/balance.ts";
import { DivergenceError, InputError } from "../model/errors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { LIMITS } from "../model/limits.ts";
import { hiddenWidths, type Network, noScaling, parameterCount } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, positive, unchecked, whole } from "../model/schema.ts";
import { counted } from "../model/text.ts";
import { pace } from "../pool/pace.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { samplerOf } from "../target/sampled.ts";
import { SCALE_OPTIONS, type ScaleOptions } from "../target/scales.ts";
import { suitedTo, toProblem } from "../target/to-problem.ts";
import { type Preview, previewOf, withDetail } from "../target/preview.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface FitOptions extends TargetOptions, ScaleOptions, RecipeOptions, Partial<Architecture>, JobOptions {
  /** Carry on from this network, with its own shape and scaling, instead of from random weights. */
  readonly start?: Network;
  /** Draws the weights, the noise and the minibatches; 0 by default. */
  readonly seed?: number;
  /** Gaussian noise to add to the training data, as a fraction of the target's deviation. */
  readonly noise?: number;
  /** ε, for `inClass` and `determinedDirections`. */
  readonly tolerance?: number;
  /** False skips the spectra, which can cost more than the fit, and leaves the figures from them null. */
  readonly geometry?: boolean;
}

/** The spectra, the directions and `preview` are left out if the geometry was skipped. */
export interface FitResult extends Fit, Partial<Geometry> {
  readonly target: TargetSummary;
  readonly tolerance: number;
  /** As in an analysis. */
  readonly threshold: number;
  /** On the training data: the mean squared error in the network's scaled units, or the mean cross-entropy. */
  readonly loss: number;
  readonly history: History;
  readonly network: Network;
  readonly settings: Recipe;
  /** A little of the target, for the report. */
  readonly preview?: Preview;
  readonly redundancy?: Redundancy;
}

const SHAPE_OPTIONS = {
  hidden: v.optional(v.array(whole(1))),
  activation: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((names) => [names].flat()),
      v.array(activationName),
    ),
  ),
  outputActivation: v.optional(activationName),
  hiddenBias: v.optional(v.boolean()),
  outputBias: v.optional(v.boolean()),
};

const FIT_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...SCALE_OPTIONS,
  ...RECIPE_OPTIONS,
  ...SHAPE_OPTIONS,
  ...JOB_OPTIONS,
  start: unchecked<Network>(),
  seed: v.optional(whole(0), 0),
  noise: v.optional(noiseLevel, 0),
  tolerance: v.optional(positive),
  geometry: v.optional(v.boolean(), true),
});

const HISTORY_POINTS = 2000;

function architectureOf(options: v.InferOutput<typeof FIT_OPTIONS>): Architecture {
  const { hidden = [8], activation = ["tanh"] as Activation[], outputActivation, hiddenBias, outputBias } = options;
  const shaped = [...Object.keys(SHAPE_OPTIONS), "log"].find(
    (name) => options[name as keyof typeof SHAPE_OPTIONS] !== undefined,
  );
  if (options.start && shaped)
    throw new InputError(`A fit from a given network keeps its shape, so ${shaped} cannot be set.`);
  if (activation.length !== 1 && activation.length !== hidden.length) {
    throw new InputError(
      `Give one activation, or one for each of the ${counted(hidden.length, "hidden layer")}, not ${activation.length}.`,
    );
  }
  return {
    hidden,
    activation: activation.length === 1 ? activation[0] : activation,
    outputActivation,
    hiddenBias,
    outputBias,
  };
}

/** Fits one network, by default of eight tanh units. Rejects with a `DivergenceError` if its loss blows up. */
export async function fit(target: Target, options: FitOptions = {}): Promise<FitResult> {
  const given = conform(FIT_OPTIONS, options, "Bad option");
  const { seed, noise, tolerance = formulaTolerance([noise]) } = given;
  const architecture = architectureOf(given);
  const from = given.start === undefined ? undefined : checkNetwork(given.start);
  const problem = await toProblem(
    target,
    given,
    from,
    from ? { encoding: from.encoding } : { log: given.log, automatic: !isSpelledOut(options) },
  );
  checkFittable(problem);
  const recipe = toRecipe(given, problem, "single");
  const workload = { problem, recipe, seed, metric: "nrmse" } as const;
  const { data: samples, summary } = trainingSet(workload, noise);
  if (problem.data.labelled && (architecture.outputActivation ?? "identity") !== "identity")
    throw new InputError("A classifier's outputs are logits. Leave out --output-activation.");
  const start = (from && suitedTo(problem, from)) ?? initialNetwork(architecture, summary, recipe, seed);
  const weighted = weightedFor("nrmse", samples, problem, (start.scaling ?? noScaling(start)).outputScale).data;
  const trained = await pace(trainAndPolish(start, weighted, { ...recipe, seed }), given, "fit", recipe.steps);
  const network = balanced(trained.network);
  const evidence = new Evidence(workload, samplerOf(problem.formula));
  const verdict =
    trained.stopReason === "diverged" ? null : await evidence.confirm({ network, tolerance, noise, brief: true });
  const data = domainSamples(evidence.workload, noise);
  const withGeometry = given.geometry && parameterCount(network) <= LIMITS.matrixOrder;
  let geometry: Geometry | undefined;
  const measures = measure(
    { ...trained, network },
    samples,
    evidence.workload,
    noise,
    () => {
      if (!withGeometry) return undefined;
      geometry = reporting(given, () => geometryOf(network, data));
      return { ...geometry, decrement: decrementOf(network, data) };
    },
    verdict?.network.accuracy?.nrmse,
  );
  if (measures.failed || !verdict) {
    throw new DivergenceError(
      `The fit diverged after ${counted(trained.steps, "step")}. Lower the learning rate, or standardise the data.`,
    );
  }
  const standard = standardForm(network, problem.data);
  const scaled = scaledToleranceOf(problem.data, problem.encoding, "nrmse", tolerance);
  const determined = geometry ? stiffValues(standard, data, scaled).length : null;
  return {
    hidden: hiddenWidths(network),
    activation: network.layers[0].activation,
    seed,
    noise,
    ...measures,
    inClass: isWithin(measures, tolerance),
    determinedDirections: determined,
    modelIndex: withGeometry ? modelIndex(measures) : null,
    target: summariseTarget(problem),
    tolerance,
    threshold: determinedThreshold(scaled),
    loss: trained.loss,
    history: thinHistory(trained.history, HISTORY_POINTS),
    network: verdict.network,
    settings: recipe,
    ...(geometry && {
      ...geometry,
      redundancy: redundancyOf(standard, data, scaled, determined!),
      preview: withDetail(previewOf(problem, samples), evidence.problem),
    }),
  };
}
