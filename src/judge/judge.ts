// Is this network good enough? A judge is made once from the target, and is the only maker of the figures that a network
// states. It estimates cheaply, for every fit and move, and confirms the few networks that may be handed back.

import type { Bound } from "../bound/prove.ts";
import { withAccuracy } from "../model/accuracy.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Accuracy, type Network, withEncoding } from "../model/network.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import type { Metric } from "../fit/error.ts";
import type { Refits } from "./cross-validate.ts";
import type { Scoring } from "./scoring.ts";

export interface Claim {
  readonly network: Network;
  readonly tolerance: number;
  /** The noise level of its training data. */
  readonly noise: number;
  /** Skips what only describes the network: a close bound where the tolerance needs none, and cross-validation. */
  readonly brief?: boolean;
  /** Its refits on a table's folds, if they have been made. Null asks for none. */
  readonly refits?: Refits | null;
}

export interface Verdict {
  /** Ready for the user's values. Its `accuracy` has all that was measured, under its fingerprint. */
  readonly network: Network;
  /** The figure that was held against the tolerance. */
  readonly error: number;
  readonly holds: boolean;
  /** On the error of the judge's metric; for an NRMSE, on the absolute error. */
  readonly bound: Bound | null;
  /** The NRMSE or the log loss to expect on new rows, if it was cross-validated. */
  readonly crossValidated: number | null;
  /** Points beyond the tolerance, which should become samples. */
  readonly counterexamples?: readonly (readonly number[])[];
  /** The place of a feature that the samples miss, and that is large enough to count. */
  readonly feature?: readonly number[];
}

export interface Judge {
  readonly scoring: Scoring;
  /** What a search trains on. */
  readonly samples: Dataset;
  /** More samples, from which it may take those where a network is worst. */
  readonly reserve: Dataset | null;
  /** Whether the samples are the target itself, so that no number of parameters can overfit them. */
  readonly exact: boolean;
  /** The deviation of the prior on each weight in a search's refits. */
  readonly prior: number;
  /** The share of the tolerance that an estimate should be under, for `confirm` to agree. */
  readonly margin: number;
  /** What the user should know of how it judges. */
  readonly notes: readonly string[];
  /** The class error in float64. By default the parameters that count are those that are not 0. */
  estimate(network: Network, known?: { readonly parameters?: number; readonly nrmse?: number }): number;
  /** The class error of any model with this NRMSE and so many parameters, if the metric is a mean loss. */
  expected(nrmse: number, parameters: number): number;
  /** The error on the `samples` at which a network's estimate is `error`. Undefined where noise hides the one from the other. */
  aim(error: number, network: Network): number | undefined;
  /** `sampler` is null if the target cannot be evaluated, and the samples must then do. */
  confirm(claim: Claim, sampler: Sampler | null): Promise<Verdict>;
}

/** Where each metric stands in a network's `accuracy`. */
export const ACCURACY_FIELDS = { nrmse: "nrmse", largest: "maxError", relative: "relativeError" } as const;

/** Ready for the user's own values. */
export function usable(network: Network, { encoding, fittedTo }: Problem): Network {
  return { ...withEncoding(network, encoding), fittedTo };
}

/** With what was measured on it, and with the tolerance if those figures show that it is met. */
export function stating(
  network: Network,
  problem: Problem,
  { metric, tolerance }: { readonly metric: Metric; readonly tolerance: number },
  figures: Omit<Accuracy, "fingerprint" | "tolerance">,
): Network {
  const { nrmse, maxError, relativeError = 0, scores } = figures;
  if (!Number.isFinite(nrmse + maxError + relativeError)) return usable(network, problem);
  const isMet = !scores && figures[ACCURACY_FIELDS[metric]]! <= tolerance;
  return withAccuracy(usable(network, problem), {
    ...figures,
    ...(isMet && { tolerance: { [ACCURACY_FIELDS[metric]]: tolerance } }),
  });
}
