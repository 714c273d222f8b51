import * as v from "valibot";
import { reporting } from "../engine/core.ts";
import { curvatureEigenvalues } from "../engine/eigen.ts";
import { checkLoss, checkMatrixOrder, gradientOf } from "../engine/passes.ts";
import { type FlatDirections, flatDirections } from "../fibre/flat.ts";
import { judgedNrmse, ROUNDING } from "../fit/error.ts";
import { withMissedFeatures } from "../fit/evidence.ts";
import { type Minimality, minimalityOf } from "../fit/minimum.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { determinedEigenvalues, type Geometry, geometryOf } from "../geometry/geometry.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import { balanced } from "../model/balance.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { flops, type Network, parameterCount } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, positive } from "../model/schema.ts";
import { norm } from "../model/statistics.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { toProblem } from "../target/to-problem.ts";
import { type Preview, previewOf, withDetail } from "../target/preview.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface AnalyzeOptions extends TargetOptions, JobOptions {
  /** The change in scaled output at which a direction counts as determined; 0.01 by default. */
  readonly tolerance?: number;
  /** Also give every eigenvector of the Gauss–Newton matrix, for up to 500 parameters. */
  readonly eigenvectors?: boolean;
}

export interface Analysis extends Geometry, Minimality {
  readonly target: TargetSummary;
  readonly parameters: number;
  readonly flops: number;
  /** The mean squared error, in the network's scaled units. */
  readonly loss: number;
  readonly lossName: "mse";
  /** The Euclidean norm of the loss's gradient in the parameters. */
  readonly gradientNorm: number;
  /** Null if an output of the target is constant. */
  readonly nrmse: number | null;
  /** Whether the target's mean, as a constant, has a lower error. */
  readonly worseThanMean: boolean;
  readonly tolerance: number;
  /** To first order, and with ReLU-like units balanced, so that rescaling one does not change it. */
  readonly determinedDirections: number;
  readonly flatDirections: FlatDirections;
  readonly network: Network;
  /** A little of the target, for the report. */
  readonly preview: Preview;
}

const ANALYZE_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...JOB_OPTIONS,
  tolerance: v.optional(positive, DEFAULT_TOLERANCE),
  eigenvectors: v.optional(v.boolean()),
});

/** The findings that must not depend on how the ReLU-like units happen to be scaled. */
function balancedFindings(
  network: Network,
  data: Dataset,
  given: Geometry,
  tolerance: number,
): Minimality & Pick<Analysis, "determinedDirections"> {
  const even = balanced(network);
  if (even === network) {
    return {
      determinedDirections: determinedDirections(given.gaussNewton.eigenvalues, tolerance),
      ...minimalityOf(network, data, given.hessian.eigenvalues),
    };
  }
  const assembled = curvatureEigenvalues("gaussNewton", even, data);
  return {
    determinedDirections: determinedEigenvalues(tolerance, assembled, () => [even, data]).length,
    ...minimalityOf(even, data, curvatureEigenvalues("hessian", even, data)),
  };
}

/** The geometry of a network on a target. The spectra are of the network exactly as given, so they agree with PyTorch. */
export async function analyze(network: Network, target: Target, options: AnalyzeOptions = {}): Promise<Analysis> {
  const { tolerance, eigenvectors, onProgress, signal, ...reading } = conform(ANALYZE_OPTIONS, options, "Bad option");
  const checked = checkNetwork(network);
  if (network.sharedWeights) {
    throw new InputError(
      "The model uses one set of weights in several layers, and shared weights cannot be analysed. " +
        "To treat each layer's copy as parameters of its own, convert the model to .json first.",
    );
  }
  checkMatrixOrder(parameterCount(checked));
  const problem = await withMissedFeatures(checked, await toProblem(target, reading, checked), tolerance);
  const { data } = problem.patched ?? problem;
  const { loss, gradient } = gradientOf(checked, data);
  checkLoss(loss);
  const nrmse = judgedNrmse(checked, problem);
  signal?.throwIfAborted();
  const job = { onProgress, signal };
  const geometry = reporting(job, () => geometryOf(checked, data, eigenvectors));
  return {
    target: summariseTarget(problem),
    parameters: parameterCount(checked),
    flops: flops(checked),
    loss,
    lossName: "mse",
    gradientNorm: norm(gradient),
    nrmse: Number.isFinite(nrmse) ? nrmse : null,
    worseThanMean: nrmse > 1 + 1e-9,
    tolerance,
    ...reporting(job, () => balancedFindings(checked, data, geometry, tolerance)),
    // What a step gains on a loss that is only rounding means nothing.
    ...(nrmse < ROUNDING && { atMinimum: true, removableLoss: 0 }),
    flatDirections: flatDirections(checked),
    ...geometry,
    network: checked,
    preview: withDetail(previewOf(problem, problem.data), problem),
  };
}
