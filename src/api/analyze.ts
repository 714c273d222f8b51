import * as v from "valibot";
import { checkLoss, checkMatrixOrder, lossOf } from "../engine/passes.ts";
import { type FlatDirections, flatDirections } from "../fibre/flat.ts";
import { judgedSamples, nrmseOf } from "../fit/error.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import { flops, type Network, parameterCount } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, positive } from "../model/schema.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { toProblem } from "../target/to-problem.ts";
import { type Preview, previewOf } from "../target/preview.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface AnalyzeOptions extends TargetOptions {
  /** The change in scaled output at which a direction counts as determined; 0.01 by default. */
  readonly tolerance?: number;
  /** Also give every eigenvector of the Gauss–Newton matrix, for up to 500 parameters. */
  readonly eigenvectors?: boolean;
}

export interface Analysis extends Geometry {
  readonly target: TargetSummary;
  readonly parameters: number;
  readonly flops: number;
  /** The mean squared error, in the network's scaled units. */
  readonly loss: number;
  /** Null if an output of the target is constant. */
  readonly nrmse: number | null;
  readonly tolerance: number;
  readonly determinedDirections: number;
  readonly flatDirections: FlatDirections;
  readonly network: Network;
  /** A little of the target, for the report. */
  readonly preview: Preview;
}

const ANALYZE_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  tolerance: v.optional(positive, DEFAULT_TOLERANCE),
  eigenvectors: v.optional(v.boolean()),
});

/** The geometry of a network on a target. The network is taken exactly as given, so the figures agree with PyTorch. */
export async function analyze(network: Network, target: Target, options: AnalyzeOptions = {}): Promise<Analysis> {
  const { tolerance, eigenvectors, ...reading } = conform(ANALYZE_OPTIONS, options, "Bad option");
  const checked = checkNetwork(network);
  checkMatrixOrder(parameterCount(checked));
  const problem = await toProblem(target, reading, checked);
  const loss = checkLoss(lossOf(checked, problem.data));
  const nrmse = nrmseOf(checked, judgedSamples(problem));
  const geometry = geometryOf(checked, problem.data, eigenvectors);
  return {
    target: summariseTarget(problem),
    parameters: parameterCount(checked),
    flops: flops(checked),
    loss,
    nrmse: Number.isFinite(nrmse) ? nrmse : null,
    tolerance,
    determinedDirections: determinedDirections(geometry.gaussNewton.eigenvalues, tolerance),
    flatDirections: flatDirections(checked),
    ...geometry,
    network: checked,
    preview: previewOf(problem, problem.data),
  };
}
