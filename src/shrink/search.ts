import type { Bound } from "../bound/prove.ts";
import { type Chebyshev, chebyshevFor } from "../fit/chebyshev.ts";
import type { Confirmation } from "../fit/confirm.ts";
import { estimate } from "../fit/criterion.ts";
import { judgedNrmse } from "../fit/error.ts";
import type { Evidence } from "../fit/evidence.ts";
import { labelled, usable } from "../fit/label.ts";
import { stepCost } from "../fit/train.ts";
import { SHRINK } from "../fit/tuning.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import type { Progress } from "../model/job.ts";
import { LIMITS } from "../model/limits.ts";
import { hiddenWidths, type Network, parameterCount } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { bySize, type Candidate, type Goal, type ShrinkStep, withoutZeroBiases } from "./goal.ts";
import { bestOfEachSize, type Finds, type ShrinkPool } from "./tasks.ts";

/** The smallest network found. The spectra are left out if it is too large for them. */
export interface Shrunk extends Partial<Geometry> {
  readonly network: Network;
  readonly hidden: number[];
  /** In its dense layers. */
  readonly parameters: number;
  /** With the scaling folded in, as an exported network has them. */
  readonly nonzero: number;
  readonly nrmse: number;
  /** The largest absolute error that was found, in the target's units. */
  readonly maxError: number;
  /** The largest error anywhere, relative if the tolerance is: proven, or else searched for. Null for a table. */
  readonly bound: Bound | null;
  /** For a table: the NRMSE of refits of the same nonzero parameters, on rows that each held out. */
  readonly crossValidated: number | null;
  /** For one input: the Chebyshev series that reaches the same tolerance, or null if none does. */
  readonly chebyshev?: Chebyshev | null;
  /** False only if the given network was outside the tolerance and nothing inside it was found. */
  readonly withinTolerance: boolean;
  /** The given network, and then the moves that led to this one. */
  readonly steps: ShrinkStep[];
}

export interface Search {
  readonly pool: ShrinkPool;
  readonly evidence: Evidence;
  readonly goal: Goal;
  readonly effort: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** A network, and what `confirm` found of it. */
export type Examined = Confirmation & { readonly candidate: Candidate };

/** How often a finalist is refitted with the points that told against it. */
const REFITS = 4;

/** Each round builds on the last. The counts are fixed, so that the result does not depend on the workers. */
async function gather(search: Search, starts: readonly Network[], given: Candidate): Promise<Candidate[]> {
  const { pool, evidence, goal, effort, onProgress } = search;
  const rounds = Math.ceil(SHRINK.rounds * effort);
  const roundWork = (SHRINK.taskWork * SHRINK.tasksPerRound * SHRINK.rounds * effort) / rounds;
  const values = Math.min(evidence.problem.data.y.data.length, 4096);
  const stepWork = (parameters: number): number => stepCost("lm", Math.min(parameters, 600), values);
  const collect = async (earlier: readonly Candidate[], tasks: readonly Promise<Finds>[]): Promise<Candidate[]> => {
    const finds = await Promise.all(tasks);
    evidence.add(finds.map(({ found }) => found));
    return bestOfEachSize([...earlier, ...finds.flatMap(({ candidates }) => candidates)]);
  };
  onProgress?.({ stage: "shrink", done: 0, total: rounds + 1 });
  const descents = starts.map((start, k) => {
    // A large network needs some hundreds of its own steps just to get small.
    const budget = Math.max((2 * roundWork) / SHRINK.tasksPerRound, effort * 300 * stepWork(parameterCount(start)));
    return pool.run("descend", { goal, budget, name: `start ${k}`, start });
  });
  let found = await collect([], descents);
  const hiddenKinds = starts.flatMap(({ layers }) => layers.slice(0, -1).map(({ activation }) => activation));
  const activations = [...new Set(hiddenKinds)];
  // There are few ways to build a tiny network, so its search is soon exhausted.
  const patience = (): number =>
    effort * Math.min(SHRINK.mostStaleRounds, Math.ceil(((found[0]?.size ?? Infinity) + 1) / SHRINK.sizePerStaleRound));
  for (let round = 0, stale = 0; round < rounds && stale < patience() && activations.length > 0; round++) {
    onProgress?.({ stage: "shrink", done: round + 1, total: rounds + 1 });
    const state = {
      leaders: found.slice(0, SHRINK.leaders),
      size: Math.min(found[0]?.size ?? given.size, 500),
      activations,
    };
    const pairs = Math.floor(roundWork / (2 * SHRINK.leastTaskSteps * stepWork(state.size)));
    const count = Math.min(SHRINK.tasksPerRound, 2 * Math.max(1, pairs));
    const tasks = Array.from({ length: count }, (_, k) =>
      pool.run("explore", { goal, budget: roundWork / count, name: `${round} ${k}`, state }),
    );
    found = await collect(found, tasks);
    stale = found[0]?.size < state.size ? 0 : stale + 1;
  }
  onProgress?.({ stage: "shrink", done: rounds + 1, total: rounds + 1 });
  return found;
}

export async function examine(
  { evidence, goal: { criterion, noise } }: Search,
  candidate: Candidate,
): Promise<Examined> {
  return { candidate, ...(await evidence.examine({ network: candidate.network, criterion, noise })) };
}

async function firstThatHolds(search: Search, finalists: readonly Candidate[]): Promise<Examined | null> {
  const { pool, evidence, goal } = search;
  for (let candidate of finalists) {
    for (let attempt = 0, known: unknown; attempt < REFITS && known !== evidence.problem; attempt++) {
      const { candidates, found } = await pool.run("settle", { goal, candidate });
      evidence.add([found]);
      if (candidates.length === 0) break;
      [[candidate], known] = [candidates, evidence.problem];
      const examined = await examine(search, { ...candidate, network: balanced(withoutZeroBiases(candidate.network)) });
      if (examined.holds) return examined;
    }
  }
  return null;
}

/** Searches below `starts`, for a network that holds. If `given` does so itself, it must be smaller than that. */
export async function searchSmaller(
  search: Search,
  starts: readonly Network[],
  given: Candidate,
  givenHolds: boolean,
): Promise<Examined | null> {
  const found = await gather(search, starts, given);
  const smaller = found.filter((candidate) => !givenHolds || bySize(candidate, given) < 0);
  return firstThatHolds(
    search,
    smaller.filter((_, place) => SHRINK.finalists.includes(place)),
  );
}

/** `first` is the step with which the way to `chosen` begins. */
export async function describeShrunk(
  { pool, evidence: { problem, sampler }, goal }: Search,
  chosen: Examined,
  first: ShrinkStep,
): Promise<Shrunk> {
  const { candidate, maxError, bound, crossValidated, holds } = chosen;
  const network = labelled(candidate.network, problem, goal.criterion, chosen);
  const chebyshev = goal.noise > 0 ? undefined : await chebyshevFor(problem, sampler, goal.criterion);
  const isWhole = candidate.steps[0].move === "start" && candidate.steps[0].nonzero === first.nonzero;
  const steps = isWhole ? candidate.steps : [first, ...candidate.steps];
  return {
    network,
    hidden: hiddenWidths(network),
    parameters: parameterCount(network),
    nonzero: nonzeroCount(network),
    nrmse: judgedNrmse(network, problem),
    maxError,
    bound,
    crossValidated,
    ...(chebyshev !== undefined && { chebyshev }),
    withinTolerance:
      holds &&
      (goal.criterion.validation === "folds" ||
        estimate(network, problem, { metric: goal.criterion.metric }) <= goal.criterion.tolerance),
    steps: steps.map((step) => (step.network ? { ...step, network: usable(step.network, problem) } : step)),
    ...(parameterCount(network) <= LIMITS.matrixOrder && (await pool.run("geometry", { network, noise: goal.noise }))),
  };
}
