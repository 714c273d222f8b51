import * as v from "valibot";
import { reporting } from "../engine/core.ts";
import { checkLoss, gradientOf, outputsOf } from "../engine/passes.ts";
import { type FlatDirections, flatDirections } from "../fibre/flat.ts";
import { scaledToleranceOf, standardForm, stiffValues } from "../fit/directions.ts";
import { judgedNrmse, ROUNDING } from "../fit/error.ts";
import { measureClosely } from "../judge/evidence.ts";
import { type Minimality, minimalityOf } from "../fit/minimum.ts";
import { type Redundancy, redundancyOf } from "../fit/redundancy.ts";
import { entropyOf, scoresOf } from "../fit/scores.ts";
import { DEFAULT_TOLERANCE } from "../judge/fit.ts";
import { hessianSpectrum } from "../geometry/geometry.ts";
import {
  expectedProducts,
  type Spectra,
  spectraByProducts,
  type SpectraOptions,
  wholeSpectra,
} from "../geometry/spectra.ts";
import { determinedDirections, determinedThreshold } from "../geometry/spectrum.ts";
import type { Loss } from "../model/classes.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { foldFactors } from "../model/factors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { flops, type Network, noScaling, parameterCount } from "../model/network.ts";
import { checkAsGiven } from "../model/parse-network.ts";
import { conform, positive, whole } from "../model/schema.ts";
import { norm } from "../model/statistics.ts";
import { pace } from "../pool/pace.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { suitedTo, toProblem } from "../target/to-problem.ts";
import { type Preview, previewOf, withDetail } from "../target/preview.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface AnalyzeOptions extends TargetOptions, SpectraOptions, JobOptions {
  /** The NRMSE, or for labels the log loss, at which a direction counts as determined; 0.01 by default. */
  readonly tolerance?: number;
}

/** The findings on flat directions and on being at a minimum come only with the whole spectra. */
export interface Analysis extends Spectra, Partial<Minimality> {
  readonly target: TargetSummary;
  readonly parameters: number;
  readonly flops: number;
  /** The mean squared error, in the network's scaled units, or the mean cross-entropy. */
  readonly loss: number;
  readonly lossName: Loss;
  /** For cross-entropy: the share of the rows whose likeliest label is the right one. */
  readonly accuracy?: number;
  /** The Euclidean norm of the loss's gradient in the parameters. */
  readonly gradientNorm: number;
  /** Null if an output of the target is constant. */
  readonly nrmse: number | null;
  /** Whether the target's mean, as a constant, has a lower error. */
  readonly worseThanMean: boolean;
  readonly tolerance: number;
  /** A direction is determined if its Gauss–Newton eigenvalue is over this, with the outputs in units of the target's deviations and ReLU-like units balanced. */
  readonly threshold: number;
  /** The tolerance as a change in the network's own scaled outputs. */
  readonly scaledTolerance: number;
  /** To first order. Null if it is not known. */
  readonly determinedDirections: number | null;
  readonly flatDirections?: FlatDirections;
  /** Where the other directions come from. It is there whenever `determinedDirections` is. */
  readonly redundancy?: Redundancy;
  /** Set if the model had batch norm. The spectra are then those of the network with that multiplied into its layers. */
  readonly foldedNorm?: true;
  readonly network: Network;
  /** A little of the target, for the report. */
  readonly preview: Preview;
}

const ANALYZE_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...JOB_OPTIONS,
  tolerance: v.optional(positive, DEFAULT_TOLERANCE),
  top: v.optional(v.pipe(whole(1), v.maxValue(500, "must be at most 500"))),
  gaussNewton: v.optional(v.boolean()),
  density: v.optional(v.boolean()),
  eigenvectors: v.optional(v.boolean()),
});

type Findings = Pick<Analysis, "determinedDirections" | "flatDirections" | "redundancy" | keyof Minimality>;

/** For each output, the standard form's unit in the network's own scaled units. */
function unitRatios(network: Network, standard: Network): number[] {
  const [own, units] = [foldFactors(network), standard].map((one) => (one.scaling ?? noScaling(one)).outputScale);
  return units.map((unit, k) => unit / own[k]);
}

/** The samples under which a standard form has the loss of the network that it came from, up to a factor. */
function underOwnLoss(network: Network, standard: Network, data: Dataset): Dataset {
  const ratios = unitRatios(network, standard);
  const shares = ratios.map((ratio) => (ratio * ratio * ratios.length) / (norm(ratios) * norm(ratios)));
  if (shares.every((share) => Math.abs(share - 1) < 1e-9)) return data;
  const weights = data.y.data.map(
    (_, i) => shares[i % shares.length] * (data.weights?.data[Math.floor(i / shares.length)] ?? 1),
  );
  return { ...data, weights: { ...data.y, data: weights } };
}

/** What must not depend on the outputs' units, or on how the ReLU-like units happen to be scaled. */
function findings(
  network: Network,
  standard: Network,
  data: Dataset,
  { hessian, gaussNewton }: Spectra,
  scaled: number,
): Findings {
  if (!hessian.complete && !gaussNewton.complete) return { determinedDirections: null };
  const isSame = standard === network;
  const determined = determinedDirections(
    isSame ? gaussNewton.eigenvalues : stiffValues(standard, data, scaled),
    scaled,
  );
  const redundancy = redundancyOf(standard, data, scaled, determined);
  if (!hessian.complete) return { determinedDirections: determined, redundancy };
  const own = underOwnLoss(network, standard, data);
  return {
    determinedDirections: determined,
    redundancy,
    ...minimalityOf(standard, own, (isSame ? hessian : hessianSpectrum(standard, own)).eigenvalues),
    flatDirections: flatDirections(foldFactors(network), data),
  };
}

/** The geometry of a network on a target. The spectra are of the network exactly as given, so they agree with PyTorch. */
export async function analyze(network: Network, target: Target, options: AnalyzeOptions = {}): Promise<Analysis> {
  const given = conform(ANALYZE_OPTIONS, options, "Bad option");
  const { tolerance } = given;
  const asGiven = checkAsGiven(network);
  if (network.sharedWeights) {
    throw new InputError(
      "The model uses one set of weights in several layers, and shared weights cannot be analysed. " +
        "To treat each layer's copy as parameters of its own, convert the model to .json first.",
    );
  }
  const { problem, nrmse: measured } = await measureClosely(
    foldFactors(asGiven),
    await toProblem(target, given, asGiven),
    tolerance,
  );
  const checked = suitedTo(problem, asGiven);
  const { data } = problem.patched ?? problem;
  const { loss, gradient } = gradientOf(checked, data);
  checkLoss(loss);
  const scores = data.labelled ? scoresOf(outputsOf(checked, data.x), data) : undefined;
  const nrmse = scores ? Math.sqrt(loss / entropyOf(data)) : (measured ?? judgedNrmse(checked, problem));
  given.signal?.throwIfAborted();
  const products = expectedProducts(checked, data, given);
  const spectra =
    products > 0
      ? await pace(spectraByProducts(checked, data, given), given, "products", products)
      : reporting(given, () => wholeSpectra(checked, data, given));
  const standard = standardForm(checked, problem.data);
  const scaled = scaledToleranceOf(problem.data, problem.encoding, "nrmse", tolerance);
  return {
    target: summariseTarget(problem),
    parameters: parameterCount(checked),
    flops: flops(checked),
    loss,
    lossName: scores ? "cross-entropy" : "mse",
    ...(scores && { accuracy: scores.accuracy }),
    gradientNorm: norm(gradient),
    nrmse: Number.isFinite(nrmse) ? nrmse : null,
    worseThanMean: nrmse > 1 + 1e-9,
    tolerance,
    threshold: determinedThreshold(scaled),
    scaledTolerance: (scaled * norm(unitRatios(checked, standard))) / Math.sqrt(data.y.columns),
    ...reporting(given, () => findings(checked, standard, data, spectra, scaled)),
    // What a step gains on a loss that is only rounding means nothing.
    ...(nrmse < ROUNDING && { atMinimum: true, removableLoss: 0 }),
    ...(network.foldedNorm && { foldedNorm: true }),
    ...spectra,
    network: checked,
    preview: withDetail(previewOf(problem, problem.data), problem),
  };
}
