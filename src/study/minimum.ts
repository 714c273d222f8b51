// Most fits stop on the way down a long valley, where their Hessian's small eigenvalues measure the error that is left. So
// the winner and the Top-K are also trained on, and described where that ends.

import { decrementOf } from "../engine/eigen.ts";
import { finish } from "../engine/training.ts";
import { judgedNrmse } from "../fit/error.ts";
import { usable } from "../judge/judge.ts";
import { STANDARD_RECIPE, usualDecay } from "../fit/recipe.ts";
import { stepCost, trainAndPolish } from "../fit/train.ts";
import { weightedFor } from "../fit/weighting.ts";
import { domainSamples, type Workload } from "../judge/workload.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import { type Network, noScaling, parameterCount } from "../model/network.ts";
import type { OneNetwork } from "../search/tasks.ts";

/** For each network, times the effort: small ones get there with it, and it adds little to a study. With fewer steps than the first, it is not tried. */
const MINIMUM = { work: 2e8, steps: [400, 20_000], stallFraction: 1e-7 };

/** A minimum of the training objective, which has the automatic weight decay unless the data pins every parameter. */
export interface Minimum extends Pick<Geometry, "hessian" | "gaussNewton"> {
  readonly network: Network;
  readonly nrmse: number;
  readonly steps: number;
  /** Of the loss alone. Over 0.01, the decay or the end of float64's digits holds the network there. */
  readonly decrement: number;
}

/** Null if the steps ran out first, and undefined if the budget allows too few to try. */
export function minimumNear(
  workload: Workload,
  { network, noise }: OneNetwork,
  effort: number,
): Minimum | null | undefined {
  const { problem, seed } = workload;
  const data = domainSamples(workload, noise);
  const [fewest, most] = MINIMUM.steps;
  const steps = Math.min(
    most,
    Math.floor((MINIMUM.work * effort) / stepCost("lm", parameterCount(network), data.y.data.length)),
  );
  if (steps < fewest || data.labelled) return undefined;
  const weighted = weightedFor("nrmse", data, problem, (network.scaling ?? noScaling(network)).outputScale).data;
  const trained = finish(
    trainAndPolish(network, weighted, {
      ...STANDARD_RECIPE,
      weightDecay: usualDecay(problem),
      steps,
      seed,
      stallFraction: MINIMUM.stallFraction,
    }),
  );
  if (trained.stopReason !== "converged" && trained.stopReason !== "stalled") return null;
  const there = balanced(trained.network);
  const { hessian, gaussNewton } = geometryOf(there, data);
  return {
    network: usable(there, problem),
    nrmse: judgedNrmse(there, problem),
    steps: trained.steps,
    decrement: decrementOf(there, weighted),
    hessian,
    gaussNewton,
  };
}
