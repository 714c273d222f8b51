import type { StopReason, Trained } from "../engine/training.ts";
import type { Spectrum } from "../geometry/spectrum.ts";
import type { Dataset } from "../model/dataset.ts";
import { flatten, flops, parameterCount } from "../model/network.ts";
import { largestMagnitude } from "../model/statistics.ts";
import { classErrorOf } from "./judge-of.ts";
import { judgedNrmse, nrmseOf, ROUNDING } from "../fit/error.ts";
import { effectiveParameters, finalDecay } from "./estimate.ts";
import type { Workload } from "./workload.ts";

/** What is known of a trained network whatever the tolerance. The nullable figures are null if it diverged. */
export interface Measures {
  readonly parameters: number;
  readonly flops: number;
  /** For a formula, against the clean target on points never trained on. For a table, on the table. */
  readonly nrmse: number | null;
  readonly r2: number | null;
  /** On the samples that it was trained on, noise included. */
  readonly trainingNrmse: number | null;
  /** What the class is judged on: `nrmse`, or for a table its estimate on new rows; or else the largest error. */
  readonly classError: number | null;
  /** The Hessian's, as are the next two. */
  readonly effectiveRank: number | null;
  readonly singularValueRatio: number | null;
  /** True if the smallest eigenvalue is under the noise floor, so that the ratio is a lower bound. */
  readonly ratioIsLowerBound: boolean;
  /** The share of its loss that a full Gauss–Newton step would remove, to first order. Near a minimum it is under 0.01. Fits of 0.2.0 lack it. */
  readonly decrement?: number | null;
  readonly largestWeight: number | null;
  readonly steps: number;
  readonly stopReason: StopReason;
  readonly failed: boolean;
}

/** Pairs of a step (for minibatches, an epoch), counted from 1, and the loss there. Long histories are thinned. */
export type History = [number, number][];

/** A fit that got worse, and ends this much worse than a constant, has blown up, even if its loss is still finite. */
const BLOWN_UP = 10;

/** `data` is what the network was trained on. The spectra are not asked for if the fit failed. */
export function measure(
  trained: Pick<Trained, "network" | "steps" | "stopReason" | "worsened">,
  data: Dataset,
  workload: Workload,
  noise: number,
  spectraOf: () => { hessian: Spectrum; gaussNewton: { eigenvalues: Iterable<number> }; decrement: number } | undefined,
  confirmedNrmse?: number,
): Measures {
  const { problem, recipe } = workload;
  const { network, steps } = trained;
  const parameters = parameterCount(network);
  const trainingNrmse = nrmseOf(network, data, problem.encoding);
  const nrmse = problem.holdout ? (confirmedNrmse ?? judgedNrmse(network, problem)) : trainingNrmse;
  const blownUp = trainingNrmse > BLOWN_UP && trained.worsened;
  const failed = trained.stopReason === "diverged" || !Number.isFinite(nrmse) || blownUp;
  const { hessian, gaussNewton, decrement = null } = (!failed && spectraOf()) || {};
  const counted = gaussNewton
    ? effectiveParameters(gaussNewton.eigenvalues, finalDecay(network, data, recipe))
    : parameters;
  const classError = classErrorOf(network, workload, noise, { parameters: counted, nrmse });
  return {
    parameters,
    flops: flops(network),
    nrmse: failed ? null : nrmse,
    r2: failed ? null : 1 - nrmse * nrmse,
    trainingNrmse: failed ? null : trainingNrmse,
    classError: failed || !Number.isFinite(classError) ? null : classError,
    effectiveRank: hessian?.effectiveRank ?? null,
    singularValueRatio: hessian?.singularValueRatio ?? null,
    ratioIsLowerBound: Boolean(hessian?.unresolved),
    // A step gains nothing real on a loss that is only rounding.
    decrement: decrement && trainingNrmse < ROUNDING ? 0 : decrement,
    largestWeight: failed ? null : largestMagnitude(flatten(network)),
    steps,
    stopReason: failed ? "diverged" : trained.stopReason,
    failed,
  };
}

/** At most `most` points: each of the first few, where the loss moves fastest, and then ever fewer. */
export function thinHistory(losses: Float64Array, most: number): History {
  const count = Math.min(most, losses.length);
  const history = Array.from({ length: count }, (_, i): [number, number] => {
    const share = i / Math.max(1, count - 1);
    const at = i + Math.round(share * share * (losses.length - count));
    return [at + 1, losses[at]];
  });
  return history.filter(([, loss]) => Number.isFinite(loss));
}
