// The work that shrinking hands to the pool.

import { Random } from "../engine/random.ts";
import { confirm } from "../fit/confirm.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import type { Network } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { descend } from "./descend.ts";
import { explore, type SearchState } from "./explore.ts";
import { bySize, type Candidate, type Goal } from "./goal.ts";
import { withoutIdleUnits } from "./structure.ts";
import { Refitter } from "./refitter.ts";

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
    const refitter = new Refitter(workload, goal, budget);
    const first = refitter.refit(withoutIdleUnits(refitter.adopt(start)), "start");
    return first ? descend(refitter, first, new Random("shrink", workload.seed, name)) : [];
  },

  explore: (
    workload: Workload,
    { goal, budget, name, state }: Assignment & { readonly state: SearchState },
  ): Candidate[] =>
    bestOfEachSize(explore(new Refitter(workload, goal, budget), state, new Random("shrink", workload.seed, name))),

  settle: (
    workload: Workload,
    { goal, candidate }: { readonly goal: Goal; readonly candidate: Candidate },
  ): Candidate => new Refitter(workload, goal, Infinity).settle(candidate),

  confirm,

  geometry: (workload: Workload, { network, noise }: OneNetwork): Geometry =>
    geometryOf(network, trainingSet(workload, noise).data),
};

export type ShrinkPool = Pick<Pool<Workload, typeof SHRINK_TASKS>, "run" | "map">;
