// One fit of a sweep, from its identity to everything about it that does not depend on the tolerance.

import { curvatureEigenvalues } from "../engine/eigen.ts";
import { finish } from "../engine/training.ts";
import { initialNetwork, networkWith } from "../fit/architecture.ts";
import { type History, measure, type Measures, thinHistory } from "../fit/measure.ts";
import { REVISION } from "../fit/revision.ts";
import { train } from "../fit/train.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { hessianSpectrum } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import { flatten, type Network } from "../model/network.ts";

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

export function fitOne(workload: Workload, identity: FitIdentity): Outcome {
  const { data } = trainingSet(workload, identity.noise);
  const start = startOf(workload, identity);
  const trained = finish(train(start, data, { ...workload.recipe, seed: identity.seed }));
  const network = balanced(trained.network);
  const measures = measure({ ...trained, network }, data, workload, () => hessianSpectrum(network, data));
  return {
    identity,
    measures,
    untrainedEffectiveRank: hessianSpectrum(balanced(start), data).effectiveRank,
    weights: measures.failed ? new Float64Array() : flatten(network),
    gaussNewton: measures.failed ? new Float64Array() : curvatureEigenvalues("gaussNewton", network, data),
    history: Float64Array.from(thinHistory(trained.history, HISTORY_POINTS).flat()),
    revision: REVISION,
  };
}

/** The trained network, ready to use. */
export function networkOfOutcome(
  workload: Workload,
  { identity, weights }: Pick<Outcome, "identity" | "weights">,
): Network {
  const { summary } = trainingSet(workload, identity.noise);
  return { ...networkWith(identity, summary, workload.recipe, weights), fittedTo: workload.problem.fittedTo };
}

export function historyOfOutcome({ history }: Pick<Outcome, "history">): History {
  return Array.from({ length: history.length / 2 }, (_, i) => [history[2 * i], history[2 * i + 1]]);
}
