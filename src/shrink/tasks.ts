// The work that shrinking hands to the pool.

import { type Bound, proveGap } from "../bound/prove.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { crossValidateNetwork } from "../fit/cross-validate.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import type { Network } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { descend } from "./descend.ts";
import { explore, type Territory } from "./explore.ts";
import { bySize, type Candidate, type Goal } from "./goal.ts";
import { withoutIdleUnits } from "./structure.ts";
import { Workshop } from "./workshop.ts";

export interface Assignment {
  readonly goal: Goal;
  readonly budget: number;
  /** Names the task's random stream. */
  readonly name: string;
}

export interface OneNetwork {
  readonly network: Network;
  readonly noise: number;
}

/** The best of each size, smallest first. */
export function bestOfEachSize(candidates: readonly Candidate[]): Candidate[] {
  return candidates.toSorted(bySize).filter((candidate, k, all) => candidate.size !== all[k - 1]?.size);
}

export const SHRINK_TASKS = {
  descend(workload: Workload, { goal, budget, name, start }: Assignment & { readonly start: Network }): Candidate[] {
    const workshop = new Workshop(workload, goal, budget);
    const first = workshop.refit(withoutIdleUnits(workshop.adopt(start)), "start");
    return first ? descend(workshop, first, new Random("shrink", workload.seed, name)) : [];
  },

  explore: (
    workload: Workload,
    { goal, budget, name, territory }: Assignment & { readonly territory: Territory },
  ): Candidate[] =>
    bestOfEachSize(explore(new Workshop(workload, goal, budget), territory, new Random("shrink", workload.seed, name))),

  settle: (
    workload: Workload,
    { goal, candidate }: { readonly goal: Goal; readonly candidate: Candidate },
  ): Candidate => new Workshop(workload, goal, Infinity).settle(candidate),

  /** Null unless the target is a formula with one input. */
  prove({ problem: { formula, fittedTo } }: Workload, network: Network): Bound | null {
    return formula?.variables.length === 1 ? finish(proveGap(network, formula, fittedTo.domain[0])) : null;
  },

  geometry: (workload: Workload, { network, noise }: OneNetwork): Geometry =>
    geometryOf(network, trainingSet(workload, noise).data),

  crossValidateSparse: (workload: Workload, { network, noise }: OneNetwork): number | null =>
    crossValidateNetwork(network, trainingSet(workload, noise).data, workload.seed),
};

export type ShrinkPool = Pick<Pool<Workload, typeof SHRINK_TASKS>, "run" | "map">;
