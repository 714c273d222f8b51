// The work that growing and shrinking hand to the pool.

import { Random } from "../engine/random.ts";
import { initialNetwork } from "../fit/architecture.ts";
import { type Claim, confirm, type Confirmation } from "../fit/confirm.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { domainSamples, type Workload } from "../fit/workload.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { samplerOf } from "../target/sampled.ts";
import { descend } from "./descend.ts";
import { explore, type SearchState } from "./explore.ts";
import { bySize, type Candidate, candidateOf, type Goal } from "./goal.ts";
import { grow } from "./grow.ts";
import type { Lineage } from "./growth.ts";
import { type Refit, Refitter } from "./refitter.ts";
import { withAllParameters, withoutIdleUnits } from "./structure.ts";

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

export interface Finds {
  readonly candidates: Candidate[];
  /** The worst points that were found on the way. */
  readonly found: Dataset | null;
}

export type GrowthAssignment = Assignment & { readonly lineage: Lineage; readonly start: Network | null };
export type Grown = Refit & Pick<Finds, "found"> & { readonly steps: number };

/** The best of each size, smallest first. */
export function bestOfEachSize(candidates: readonly Candidate[]): Candidate[] {
  return candidates.toSorted(bySize).filter((candidate, k, all) => candidate.size !== all[k - 1]?.size);
}

function retrained({ steps }: Candidate, { network, error }: Refit, goal: Goal): Candidate {
  return candidateOf(network, goal, steps.at(-1)!.move, error, steps.slice(0, -1));
}

/** The smallest candidate under `size` that withstands a search for its worst points, and the larger ones. */
async function secured(refitter: Refitter, candidates: readonly Candidate[], size: number): Promise<Finds> {
  const sorted = bestOfEachSize(candidates);
  // Each failure is a reason to skip further ahead.
  for (let k = 0; sorted[k]?.size < size; k = 2 * k + 1) {
    const { network, steps } = sorted[k];
    const refit = await refitter.secure({ network, error: steps.at(-1)!.classError, stopReason: "target" });
    if (refit.error > refitter.limit) continue;
    return { candidates: [retrained(sorted[k], refit, refitter.goal), ...sorted.slice(k + 1)], found: refitter.found };
  }
  return { candidates: sorted.filter((candidate) => candidate.size >= size), found: refitter.found };
}

export async function growLineage(
  workload: Workload,
  { goal, budget, name, lineage, start }: GrowthAssignment,
): Promise<Grown> {
  const refitter = new Refitter(workload, goal, budget);
  const random = new Random("grow", workload.seed, name);
  const first = start ?? initialNetwork(lineage, refitter.summary, STANDARD_RECIPE, random.integer(1e9));
  const grown = await grow(refitter, withAllParameters(refitter.resume(first)), random);
  return { ...grown, found: refitter.found, steps: refitter.steps };
}

export const SHRINK_TASKS = {
  grow: growLineage,

  descend(workload: Workload, { goal, budget, name, start }: Assignment & { readonly start: Network }): Promise<Finds> {
    const refitter = new Refitter(workload, goal, budget);
    const first = refitter.refit(withoutIdleUnits(refitter.resume(start)), "start");
    return secured(
      refitter,
      first ? descend(refitter, first, new Random("shrink", workload.seed, name)) : [],
      Infinity,
    );
  },

  explore(
    workload: Workload,
    { goal, budget, name, state }: Assignment & { readonly state: SearchState },
  ): Promise<Finds> {
    const refitter = new Refitter(workload, goal, budget);
    return secured(refitter, explore(refitter, state, new Random("shrink", workload.seed, name)), state.size);
  },

  async settle(
    workload: Workload,
    { goal, candidate }: { readonly goal: Goal; readonly candidate: Candidate },
  ): Promise<Finds> {
    const refitter = new Refitter(workload, goal, Infinity);
    const refit = await refitter.secure(refitter.settle(refitter.resume(candidate.network)));
    return {
      candidates: refit.error <= refitter.limit ? [retrained(candidate, refit, goal)] : [],
      found: refitter.found,
    };
  },

  confirm: (workload: Workload, claim: Claim): Promise<Confirmation> =>
    confirm(workload, samplerOf(workload.problem.formula), claim),

  geometry: (workload: Workload, { network, noise }: OneNetwork): Geometry =>
    geometryOf(network, domainSamples(workload, noise)),
};

export type ShrinkPool = Pick<Pool<Workload, typeof SHRINK_TASKS>, "run" | "map">;
