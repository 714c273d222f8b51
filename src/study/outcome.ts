// One fit of a study, from its identity to everything about it that does not depend on the tolerance.

import { gaussNewtonWithDecrement } from "../engine/eigen.ts";
import { finish, type Trained } from "../engine/training.ts";
import { initialNetwork, networkWith } from "../fit/architecture.ts";
import { usable } from "../judge/judge.ts";
import { type History, measure, type Measures, thinHistory } from "../judge/measure.ts";
import { REVISION } from "../fit/revision.ts";
import { affordable, train, trainAndLevel } from "../fit/train.ts";
import type { FitIdentity } from "../judge/fit.ts";
import { weightedFor } from "../fit/weighting.ts";
import { domainSamples, trainingSet, type Workload } from "../judge/workload.ts";
import { hessianSpectrum } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import { flatten, hiddenWidths, type Network, noScaling, parameterCount } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import type { Refit } from "../search/refitter.ts";

export interface Outcome {
  readonly identity: FitIdentity;
  readonly measures: Measures;
  /** The same network's before training. */
  readonly untrainedEffectiveRank: number | null;
  /** The trained parameters and the assembled Gauss–Newton matrix's eigenvalues; both empty if the fit failed. */
  readonly weights: Float64Array;
  readonly gaussNewton: Float64Array;
  readonly history: Float64Array;
  /** Of the algorithm that made it. */
  readonly revision: number;
}

const HISTORY_POINTS = 40;

function startOf(workload: Workload, identity: FitIdentity): Network {
  return initialNetwork(identity, trainingSet(workload, identity.noise).summary, workload.recipe, identity.seed);
}

function outcomeOf(
  workload: Workload,
  identity: FitIdentity,
  trained: Omit<Trained, "loss">,
): Omit<Outcome, "untrainedEffectiveRank"> {
  const data = domainSamples(workload, identity.noise);
  const network = balanced(trained.network);
  let eigenvalues: Float64Array = new Float64Array();
  const measures = measure({ ...trained, network }, data, workload, identity.noise, () => {
    const gaussNewton = gaussNewtonWithDecrement(network, data);
    ({ eigenvalues } = gaussNewton);
    return { hessian: hessianSpectrum(network, data), gaussNewton, decrement: gaussNewton.decrement };
  });
  return {
    identity,
    measures,
    weights: measures.failed ? new Float64Array() : flatten(network),
    gaussNewton: eigenvalues,
    history: Float64Array.from(thinHistory(trained.history, HISTORY_POINTS).flat()),
    revision: REVISION,
  };
}

/** A wider fit takes the optimiser that it can afford. */
export function trainedFit(workload: Workload, identity: FitIdentity, isWider = false): Trained {
  const { problem, metric } = workload;
  const { data } = trainingSet(workload, identity.noise);
  const start = startOf(workload, identity);
  const recipe = isWider ? affordable(workload.recipe, parameterCount(start), data) : workload.recipe;
  const weighted = weightedFor(metric, data, problem, (start.scaling ?? noScaling(start)).outputScale).data;
  // Lowering the largest error would only fit the noise.
  const method = metric !== "nrmse" && identity.noise === 0 ? trainAndLevel : train;
  return finish(method(start, weighted, { ...recipe, seed: identity.seed }));
}

/** A wider fit has no untrained spectrum, which would cost as much as its training. */
export function fitOne(workload: Workload, identity: FitIdentity, isWider = false): Outcome {
  const { data } = trainingSet(workload, identity.noise);
  return {
    ...outcomeOf(workload, identity, trainedFit(workload, identity, isWider)),
    untrainedEffectiveRank: isWider ? null : hessianSpectrum(balanced(startOf(workload, identity)), data).effectiveRank,
  };
}

/** A grown network, in the sweep's own scaling. */
export function grownFit(
  workload: Workload,
  { refit, noise }: { readonly refit: Refit; readonly noise: number },
): Outcome {
  const { network, stopReason, history } = refit;
  const identity = {
    hidden: hiddenWidths(network),
    activation: network.layers[0].activation,
    seed: workload.seed,
    noise,
  };
  const { scaling = noScaling(network) } = startOf(workload, identity);
  const trained = {
    network: withScaling(network, scaling),
    stopReason,
    steps: history.length,
    worsened: false,
    history: Float64Array.from(history),
  };
  return { ...outcomeOf(workload, identity, trained), untrainedEffectiveRank: null };
}

/** The trained network, ready to use. */
export function networkOfOutcome(
  workload: Workload,
  { identity, weights }: Pick<Outcome, "identity" | "weights">,
): Network {
  const { summary } = trainingSet(workload, identity.noise);
  return usable(networkWith(identity, summary, workload.recipe, weights), workload.problem);
}

export function historyOfOutcome({ history }: Pick<Outcome, "history">): History {
  return Array.from({ length: history.length / 2 }, (_, i) => [history[2 * i], history[2 * i + 1]]);
}
