import type { Bound } from "../bound/prove.ts";
import type { Confirmation } from "../fit/confirm.ts";
import { estimate } from "../fit/criterion.ts";
import { judgedSamples, labelled, largestError, nrmseOf } from "../fit/error.ts";
import { stepCost } from "../fit/train.ts";
import type { Workload } from "../fit/workload.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { balanced } from "../model/balance.ts";
import type { Progress } from "../model/job.ts";
import { LIMITS } from "../model/limits.ts";
import { hiddenWidths, type Network, parameterCount } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { bySize, type Candidate, candidateOf, type Goal, type ShrinkStep, withoutZeroBiases } from "./goal.ts";
import { bestOfEachSize, type ShrinkPool } from "./tasks.ts";

/** The smallest network found. The spectra are left out if it is too large for them. */
export interface Shrunk extends Partial<Geometry> {
  readonly network: Network;
  readonly hidden: number[];
  /** In its dense layers. */
  readonly parameters: number;
  /** With the scaling folded in, as an exported network has them. */
  readonly nonzero: number;
  readonly nrmse: number;
  /** The largest absolute error on the samples, in the target's units. */
  readonly maxError: number;
  /** The largest absolute error anywhere, proven; null unless the target is a formula with one input. */
  readonly bound: Bound | null;
  /** For a table: the NRMSE of five refits of the same nonzero parameters, on rows that each held out. */
  readonly crossValidated: number | null;
  /** False only if the given network was outside the tolerance and nothing inside it was found. */
  readonly withinTolerance: boolean;
  /** The given network, and then the moves that led to this one. */
  readonly steps: ShrinkStep[];
}

interface Search {
  readonly pool: ShrinkPool;
  readonly workload: Workload;
  readonly goal: Goal;
  readonly effort: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** Each round builds on the last. The counts are fixed, so that the result does not depend on the workers. */
const ROUNDS = 8;
const TASKS_PER_ROUND = 12;
/** In the units of `stepCost`; all rounds together take some four seconds on two cores. */
const TASK_BUDGET = 5e8;
const LEADERS = 3;
/** The places, from the smallest up, of the networks that are put to the final check until one passes. */
const FINALISTS = new Set([0, 1, 2, 4, 7, 11, 17, 26]);

async function gather(
  { pool, workload, goal, effort, onProgress }: Search,
  starts: readonly Network[],
  given: Candidate,
): Promise<Candidate[]> {
  const rounds = Math.ceil(ROUNDS * effort);
  const budget = (TASK_BUDGET * ROUNDS * effort) / rounds;
  const values = Math.min(workload.problem.data.y.data.length, 4096);
  const descents = starts.map((start, k) => {
    // A large network needs some hundreds of its own steps just to get small.
    const own = 300 * stepCost("lm", Math.min(parameterCount(start), 600), values);
    return pool.run("descend", { goal, budget: Math.max(2 * budget, effort * own), name: `start ${k}`, start });
  });
  onProgress?.({ stage: "shrink", done: 0, total: rounds + 1 });
  let found = bestOfEachSize((await Promise.all(descents)).flat());
  const hiddenKinds = starts.flatMap(({ layers }) => layers.slice(0, -1).map(({ activation }) => activation));
  const activations = [...new Set(hiddenKinds)];
  for (let round = 0, stale = 0; round < rounds && stale < 0.6 * rounds && activations.length > 0; round++) {
    onProgress?.({ stage: "shrink", done: round + 1, total: rounds + 1 });
    const state = {
      leaders: found.slice(0, LEADERS),
      size: Math.min(found[0]?.size ?? given.size, 500),
      activations,
    };
    const tasks = Array.from({ length: TASKS_PER_ROUND }, (_, k) =>
      pool.run("explore", { goal, budget, name: `${round} ${k}`, state }),
    );
    found = bestOfEachSize([...found, ...(await Promise.all(tasks)).flat()]);
    stale = found[0]?.size < state.size ? 0 : stale + 1;
  }
  onProgress?.({ stage: "shrink", done: rounds + 1, total: rounds + 1 });
  return found;
}

type Checked = Confirmation & { readonly candidate: Candidate };

async function check({ pool, goal: { criterion, noise } }: Search, candidate: Candidate): Promise<Checked> {
  return { candidate, ...(await pool.run("confirm", { network: candidate.network, criterion, noise })) };
}

async function firstThatHoldsUp(search: Search, finalists: readonly Candidate[]): Promise<Checked | null> {
  for (const finalist of finalists) {
    const settled = await search.pool.run("settle", { goal: search.goal, candidate: finalist });
    const network = balanced(withoutZeroBiases(settled.network));
    const checked = await check(search, { ...settled, network });
    if (checked.holds) return checked;
  }
  return null;
}

/** Searches below `starts`. The result is never larger than the first of them, if that is within the tolerance. */
export async function searchSmallest(search: Search, starts: readonly Network[]): Promise<Shrunk> {
  const { pool, workload, goal } = search;
  const { problem } = workload;
  const error = estimate(starts[0], problem, goal.criterion.metric);
  const given = candidateOf(starts[0], goal, "start", Math.min(error, Number.MAX_VALUE));
  const found = await gather(search, starts, given);
  const finalists = found
    .filter((candidate) => error > goal.criterion.tolerance || bySize(candidate, given) < 0)
    .filter((_, place) => FINALISTS.has(place));
  const smaller = await firstThatHoldsUp(search, finalists);
  const chosen = smaller ?? (await check(search, given));
  const { steps } = chosen.candidate;
  const network = labelled(chosen.candidate.network, problem, goal.criterion);
  return {
    network,
    hidden: hiddenWidths(network),
    parameters: parameterCount(network),
    nonzero: nonzeroCount(network),
    nrmse: nrmseOf(network, judgedSamples(problem)),
    maxError: largestError(network, problem),
    bound: chosen.bound,
    crossValidated: chosen.crossValidated,
    withinTolerance:
      smaller !== null ||
      (error <= goal.criterion.tolerance && (goal.criterion.validation === "folds" || chosen.holds)),
    steps:
      steps[0].move === "start" && steps[0].nonzero === given.steps[0].nonzero
        ? [...steps]
        : [...given.steps, ...steps],
    ...(parameterCount(network) <= LIMITS.matrixOrder && (await pool.run("geometry", { network, noise: goal.noise }))),
  };
}
