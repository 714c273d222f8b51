// The dear check of a criterion. Samples can mislead, so a largest error is proven where it can be, and a table's fit
// must hold on other rows.

import { type Bound, proveGap } from "../bound/prove.ts";
import { finish } from "../engine/training.ts";
import type { Network } from "../model/network.ts";
import type { Criterion } from "./criterion.ts";
import { crossValidateNetwork } from "./cross-validate.ts";
import { trainingSet, type Workload } from "./workload.ts";

export interface Confirmation {
  readonly holds: boolean;
  readonly bound: Bound | null;
  readonly crossValidated: number | null;
}

export interface Claim {
  readonly network: Network;
  readonly criterion: Criterion;
  /** The noise level of its training data. */
  readonly noise: number;
}

export function confirm(workload: Workload, { network, criterion, noise }: Claim): Confirmation {
  const { formula, fittedTo } = workload.problem;
  const { metric, tolerance, validation, heldOutLimit } = criterion;
  if (validation !== "dense points") {
    const crossValidated = crossValidateNetwork(network, trainingSet(workload, noise).data, workload.seed);
    return {
      holds: validation === "rows" || (crossValidated ?? Infinity) <= heldOutLimit,
      bound: null,
      crossValidated,
    };
  }
  const bound = formula?.variables.length === 1 ? finish(proveGap(network, formula, fittedTo.domain[0])) : null;
  return { holds: metric === "nrmse" || !bound || (bound.upper ?? Infinity) <= tolerance, bound, crossValidated: null };
}
