// One fit of a study, from its identity to everything about it that does not depend on the tolerance.

import { gaussNewtonWithDecrement } from "../engine/eigen.ts";
import { finish, type Trained } from "../engine/training.ts";
import { initialNetwork, networkWith } from "../fit/architecture.ts";
import { usable } from "../fit/label.ts";
import { type History, measure, type Measures, thinHistory } from "../fit/measure.ts";
import type { Recipe } from "../fit/recipe.ts";
import { REVISION } from "../fit/revision.ts";
import { train, trainAndLevel } from "../fit/train.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import { weightedFor } from "../fit/weighting.ts";
import { domainSamples, trainingSet, type Workload } from "../fit/workload.ts";
import { hessianSpectrum } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import type { Dataset } from "../model/dataset.ts";
import { flatten, hiddenWidths, type Network, noScaling } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import { type Grown, growLineage, type GrowthAssignment } from "../shrink/tasks.ts";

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

export function startOf(workload: Workload, identity: FitIdentity): Network {
  return initialNetwork(identity, trainingSet(workload, identity.noise).summary, workload.recipe, identity.seed);
}

/** `data` are the samples that stand for the domain. */
function outcomeOf(
  workload: Workload,
  identity: FitIdentity,
  trained: Omit<Trained, "loss">,
  data: Dataset,
): Omit<Outcome, "untrainedEffectiveRank"> {
  const network = balanced(trained.network);
  let eigenvalues: Float64Array = new Float64Array();
  const measures = measure({ ...trained, network }, data, workload, () => {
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

/** A wider fit has a recipe of its own, and no untrained spectrum, which would cost as much as its training. */
export function fitOne(workload: Workload, identity: FitIdentity, wider?: Recipe): Outcome {
  const { problem, metric } = workload;
  const recipe = wider ?? workload.recipe;
  const { data } = trainingSet(workload, identity.noise);
  const start = startOf(workload, identity);
  const weighted = weightedFor(metric, data, problem, (start.scaling ?? noScaling(start)).outputScale).data;
  // Lowering the largest error would only fit the noise.
  const method = metric !== "nrmse" && identity.noise === 0 ? trainAndLevel : train;
  const trained = finish(method(start, weighted, { ...recipe, seed: identity.seed }));
  return {
    ...outcomeOf(workload, identity, trained, domainSamples(workload, identity.noise)),
    untrainedEffectiveRank: wider ? null : hessianSpectrum(balanced(start), data).effectiveRank,
  };
}

/** Grows a lineage, and brings the result to the sweep's own scaling. */
export async function growOne(
  workload: Workload,
  assignment: GrowthAssignment,
): Promise<Pick<Grown, "found"> & { outcome: Outcome }> {
  const { network, found, ...training } = await growLineage(workload, assignment);
  const { noise } = assignment.goal;
  const identity = {
    hidden: hiddenWidths(network),
    activation: assignment.lineage.activation,
    seed: workload.seed,
    noise,
  };
  const { scaling = noScaling(network) } = startOf(workload, identity);
  const trained = { ...training, network: withScaling(network, scaling), worsened: false, history: new Float64Array() };
  return {
    found,
    outcome: {
      ...outcomeOf(workload, identity, trained, domainSamples(workload, noise)),
      untrainedEffectiveRank: null,
    },
  };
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
