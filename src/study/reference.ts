// Shrinking a given network on a table. Its error on these rows says little of new ones, so fresh networks with its
// activations are studied first. They bound the noise, and their class can teach it to be smaller.

import { initialNetwork, summarise } from "../fit/architecture.ts";
import { Evidence } from "../fit/evidence.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { type Network, withoutClaims } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import { type PoolOptions, withPool } from "../pool/pool.ts";
import type { Candidate, Goal } from "../shrink/goal.ts";
import type { Examined } from "../shrink/search.ts";
import { withBiases } from "../shrink/structure.ts";
import type { Problem } from "../target/problem.ts";
import { distill } from "./distill.ts";
import { chooseShapes } from "./ensemble.ts";
import { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { prepareProblem } from "./prepare.ts";
import { membersAt } from "./ranking.ts";
import { fitSweep } from "./rounds.ts";
import { startsSmall } from "./sweep.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";
import { setCriterion } from "./tolerance.ts";
import { contenders } from "./winner.ts";

export interface Reference {
  /** The study's tolerance. */
  readonly noise: number;
  /** Its winner, and its closest members. */
  readonly members: readonly Network[];
  /** A smaller network, if the table is of the kind that is pruned and one passes the folds. */
  pruned(given: Candidate, goal: Goal, effort: number): Promise<Examined | null>;
}

/** The prior that mends a pruned network is meant for standardised columns. */
function standardised(network: Network, { data }: Problem): Network {
  const { scaling } = initialNetwork({ hidden: [], activation: "identity" }, summarise(data), STANDARD_RECIPE, 0);
  return withBiases(withScaling(network, scaling!));
}

/** With `activations`, the study has those in place of the network's own. */
type ReferenceOptions = PoolOptions & Pick<StudyOptions, "seed" | "float32" | "activations">;

export function withReference<Result>(
  network: Network,
  problem: Problem,
  { workers, workerFactory, signal, onProgress, seed, float32, activations: others }: ReferenceOptions,
  job: (reference: Reference) => Promise<Result>,
): Promise<Result> {
  const activations = others ?? [...new Set(network.layers.slice(0, -1).map(({ activation }) => activation))];
  const options = { workers, workerFactory, signal, onProgress, seed, float32, seeds: 1, grow: true };
  const { workload, plan, start } = prepareProblem(problem, {
    ...options,
    ...(activations.length > 0 && { activations }),
  });
  return withPool(STUDY_TASKS, workload, options, async (pool: StudyPool) => {
    const evidence = new Evidence(workload, null, pool);
    const store = new FitStore({ pool, workload, plan, sources: [] }, evidence, undefined);
    await fitSweep(store, options);
    const setting = await setCriterion(store, start.settings, options);
    store.judge(setting.criterion.tolerance);
    const places = [...contenders(store.fits, setting, 0).slice(0, 1), ...membersAt(store.fits, 0).slice(0, 2)];
    const choice = chooseShapes(store, setting.validator!);
    return job({
      noise: setting.criterion.tolerance,
      members: (await store.loadNetworks(places)).map((fit) => withoutClaims(fit.network)),
      async pruned(given, goal, effort) {
        if (!choice || !startsSmall(start.settings, problem)) return null;
        return distill(
          store,
          setting.validator!,
          choice,
          { pool, evidence, goal, effort },
          given,
          others ? [] : [standardised(network, problem)],
        );
      },
    });
  });
}
