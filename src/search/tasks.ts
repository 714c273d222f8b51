// The work that a search hands to the pool.

import { Random } from "../engine/random.ts";
import { type Architecture, initialNetwork } from "../fit/architecture.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { type Geometry, geometryOf } from "../geometry/geometry.ts";
import type { Claim, Verdict } from "../judge/judge.ts";
import { judgeOf } from "../judge/judge-of.ts";
import { domainSamples, type Workload } from "../judge/workload.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { samplerOf } from "../target/sampled.ts";
import { addUnits } from "./add-units.ts";
import { withoutUnits, withoutWeights } from "./descend.ts";
import { bestOfEachSize, type Candidate, candidateOf, type Goal } from "./goal.ts";
import { explore, priceOf, type SearchState } from "./moves.ts";
import { type Refit, Refitter } from "./refitter.ts";
import { withAllParameters, withoutIdleUnits } from "./structure.ts";

type Assignment<Given> = Given & {
  readonly goal: Goal;
  readonly budget: number;
  /** Names the task's random stream. */
  readonly name: string;
};

export interface OneNetwork {
  readonly network: Network;
  readonly noise: number;
}

export interface Finds {
  readonly candidates: Candidate[];
  /** The worst points that were found on the way. */
  readonly found: Dataset | null;
  readonly wins?: readonly number[];
}

function retrained({ steps }: Candidate, { network, error }: Refit, goal: Goal): Candidate {
  return candidateOf(network, goal, steps.at(-1)!.move, error, steps.slice(0, -1));
}

/** The smallest candidate under `size` that withstands a search for its worst points, and the larger ones. */
async function withstanding(refitter: Refitter, candidates: readonly Candidate[], size: number): Promise<Finds> {
  const sorted = bestOfEachSize(candidates);
  // Each failure is a reason to skip further ahead.
  for (let k = 0; sorted[k]?.size < size; k = 2 * k + 1) {
    const { network, steps } = sorted[k];
    const refit = await refitter.withPeaksFitted({
      network,
      error: steps.at(-1)!.classError,
      stopReason: "target",
      history: [],
    });
    if (refit.error > refitter.limit) continue;
    return { candidates: [retrained(sorted[k], refit, refitter.goal), ...sorted.slice(k + 1)], found: refitter.found };
  }
  return { candidates: sorted.filter((candidate) => candidate.size >= size), found: refitter.found };
}

export const SEARCH_TASKS = {
  async grow(
    workload: Workload,
    { goal, budget, name, start }: Assignment<{ readonly start: Network | Architecture }>,
  ): Promise<Refit & Pick<Finds, "found">> {
    const refitter = new Refitter(workload, goal, budget);
    const random = new Random("grow", workload.seed, name);
    const first =
      "layers" in start ? start : initialNetwork(start, refitter.summary, STANDARD_RECIPE, random.integer(1e9));
    return { ...(await addUnits(refitter, withAllParameters(refitter.resume(first)), random)), found: refitter.found };
  },

  /** Single weights go from a sparsened network of twice the narrowest one's size, and then from the narrowest. */
  descend(workload: Workload, { goal, budget, name, start }: Assignment<{ readonly start: Network }>): Promise<Finds> {
    const refitter = new Refitter(workload, goal, budget);
    const random = new Random("shrink", workload.seed, name);
    const first = refitter.refit(withoutIdleUnits(refitter.resume(start)), "start");
    const trunk = first ? withoutUnits(refitter, first) : [];
    const wider = trunk.find(({ size }) => size <= 2 * trunk.at(-1)!.size);
    const sparser =
      wider && refitter.refit(refitter.sparsened(wider.network, priceOf(random)), "remove weights", wider.steps);
    const branches = [sparser ?? wider, trunk.at(-1)].flatMap((fork) =>
      fork ? withoutWeights(refitter, fork, random) : [],
    );
    return withstanding(refitter, [...trunk, ...branches], Infinity);
  },

  async explore(
    workload: Workload,
    { goal, budget, name, state }: Assignment<{ readonly state: SearchState }>,
  ): Promise<Finds> {
    const refitter = new Refitter(workload, goal, budget);
    const { found, wins } = explore(refitter, state, new Random("shrink", workload.seed, name));
    return { ...(await withstanding(refitter, found, state.size)), wins };
  },

  async regularise(
    workload: Workload,
    { goal, candidate }: { readonly goal: Goal; readonly candidate: Candidate },
  ): Promise<Finds> {
    const refitter = new Refitter(workload, goal, Infinity);
    const refit = await refitter.withPeaksFitted(refitter.regularised(refitter.resume(candidate.network)));
    return {
      candidates: refit.error <= refitter.limit ? [retrained(candidate, refit, goal)] : [],
      found: refitter.found,
    };
  },

  confirm: (workload: Workload, claim: Claim): Promise<Verdict> =>
    judgeOf(workload, claim.noise).confirm(claim, samplerOf(workload.problem.formula)),

  geometry: (workload: Workload, { network, noise }: OneNetwork): Geometry =>
    geometryOf(network, domainSamples(workload, noise)),
};

export type SearchPool = Pick<Pool<Workload, typeof SEARCH_TASKS>, "run">;
