// The search for a smaller network. It goes in rounds of a fixed number of tasks, so that its result does not depend on the
// workers. Work is in the units of `stepCost`: a core does some 1e10 a second.

import { stepCost } from "../fit/train.ts";
import type { Evidence } from "../judge/evidence.ts";
import type { Verdict } from "../judge/judge.ts";
import { classErrorOf, judgeOf } from "../judge/judge-of.ts";
import type { Teachers } from "../judge/workload.ts";
import { balanced } from "../model/balance.ts";
import type { Progress } from "../model/job.ts";
import { type Network, parameterCount } from "../model/network.ts";
import {
  bestOfEachSize,
  bySize,
  type Candidate,
  candidateOf,
  type Goal,
  type ShrinkStep,
  withoutZeroBiases,
} from "./goal.ts";
import type { Finds, SearchPool } from "./tasks.ts";

const ROUNDS = { most: 8, tasks: 12, work: 4.5e9 };
/** The search ends once so many rounds in a row have found nothing smaller: one for each few parameters, up to the most. */
const STALE = { size: 7, most: 5 };
/** Steps of its own that a start gets to become small, and that a task gets of the network to beat. */
const LEAST_STEPS = { start: 300, task: 1500 };
const LEADERS = 3;
/** No start from random weights is much larger than this. */
const MOST_SIZE = 500;
/** How often a finalist is refitted with what told against it. */
const REFITS = 4;
/** The share of the rounds that a taught search gets. It finds most on the first way down, and a table's fits have taken long already. */
const TAUGHT_EFFORT = 1 / 8;

export interface Search {
  readonly pool: SearchPool;
  readonly evidence: Evidence;
  readonly goal: Goal;
  readonly effort: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** The verdict on a network, and the moves that led to it. */
export type Confirmed = Verdict & Pick<Candidate, "steps">;

export function candidateFor({ evidence, goal }: Search, network: Network, move: ShrinkStep["move"]): Candidate {
  return candidateOf(
    network,
    goal,
    move,
    Math.min(Number.MAX_VALUE, classErrorOf(network, evidence.workload, goal.noise)),
  );
}

/** Each round builds on the archive of the last. */
async function archiveBelow(search: Search, starts: readonly Network[]): Promise<Candidate[]> {
  const { pool, evidence, goal, effort, onProgress } = search;
  const exploring = evidence.workload.teachers ? TAUGHT_EFFORT * effort : effort;
  const rounds = Math.ceil(ROUNDS.most * exploring);
  const work = (ROUNDS.work * ROUNDS.most * exploring) / rounds;
  const { samples } = judgeOf(evidence.workload, goal.noise);
  const stepWork = (size: number): number =>
    stepCost("lm", Math.min(size, MOST_SIZE), Math.min(samples.y.data.length, 4096));
  let [archive, wins]: [Candidate[], number[]] = [[], []];
  const collect = async (tasks: readonly Promise<Finds>[]): Promise<void> => {
    const finds = await Promise.all(tasks);
    evidence.add(finds.map(({ found }) => found));
    for (const find of finds) wins = find.wins?.map((count, k) => count + (wins[k] ?? 0)) ?? wins;
    archive = bestOfEachSize([...archive, ...finds.flatMap(({ candidates }) => candidates)]);
  };
  onProgress?.({ stage: "shrink", done: 0, total: rounds + 1 });
  await collect(
    starts.map((start, k) => {
      const budget = Math.max((2 * work) / ROUNDS.tasks, effort * LEAST_STEPS.start * stepWork(parameterCount(start)));
      return pool.run("descend", { goal, budget, name: `start ${k}`, start });
    }),
  );
  const activations = [
    ...new Set(starts.flatMap(({ layers }) => layers.slice(0, -1).map(({ activation }) => activation))),
  ];
  for (let round = 0, stale = 0; round < rounds && archive.length > 0 && activations.length > 0; round++) {
    const [{ size }] = archive;
    // There are few ways to build a tiny network, so its search is soon exhausted.
    if (stale >= exploring * Math.min(STALE.most, Math.ceil((size + 1) / STALE.size))) break;
    onProgress?.({ stage: "shrink", done: round + 1, total: rounds + 1 });
    const state = { leaders: archive.slice(0, LEADERS), size: Math.min(size, MOST_SIZE), activations, wins };
    const count = Math.min(ROUNDS.tasks, 2 * Math.max(1, Math.floor(work / (2 * LEAST_STEPS.task * stepWork(size)))));
    await collect(
      Array.from({ length: count }, (_, k) =>
        pool.run("explore", { goal, budget: work / count, name: `${round} ${k}`, state }),
      ),
    );
    stale = archive[0].size < size ? 0 : stale + 1;
  }
  onProgress?.({ stage: "shrink", done: rounds + 1, total: rounds + 1 });
  return archive;
}

/** After each failure it is refitted: with the points that told against it, or else to a limit that is lower by as much as it missed. */
async function confirmed({ pool, evidence, goal }: Search, finalist: Candidate): Promise<Confirmed | null> {
  for (let attempt = 0, [candidate, tolerance] = [finalist, goal.tolerance]; attempt < REFITS; attempt++) {
    const { candidates, found } = await pool.run("regularise", { goal: { ...goal, tolerance }, candidate });
    evidence.add([found]);
    if (candidates.length === 0) return null;
    const known = evidence.problem;
    [candidate] = candidates;
    const network = balanced(withoutZeroBiases(candidate.network));
    const verdict = await evidence.confirm({ network, tolerance: goal.tolerance, noise: goal.noise });
    if (verdict.holds) return { ...verdict, steps: candidate.steps };
    if (evidence.problem !== known) continue;
    if (!(verdict.error > goal.tolerance)) return null;
    tolerance = (candidate.steps.at(-1)!.classError * goal.tolerance) / verdict.error;
  }
  return null;
}

/** Searches below `starts`, for a network that holds and is smaller than the one `toBeat`. */
export async function searchSmaller(
  search: Search,
  starts: readonly Network[],
  toBeat?: Candidate,
): Promise<Confirmed | null> {
  const smaller = (await archiveBelow(search, starts)).filter((candidate) => !toBeat || bySize(candidate, toBeat) < 0);
  // Each failure is a reason to skip further ahead.
  for (let place = 0; place < smaller.length; place += 1 + (place >> 1)) {
    const found = await confirmed(search, smaller[place]);
    if (found) return found;
  }
  return null;
}

/** The same, on the samples of a table's class if that leaves room under the tolerance. */
export async function searchTaught(
  search: Search,
  teachers: Teachers | undefined,
  starts: readonly Network[],
  toBeat?: Candidate,
): Promise<Confirmed | null> {
  const { evidence, goal } = search;
  if (!teachers || teachers.loss >= judgeOf(evidence.workload, goal.noise).scoring.lossOf(goal.tolerance))
    return searchSmaller(search, starts, toBeat);
  evidence.update({ teachers });
  const found = await searchSmaller(search, starts, toBeat);
  evidence.update({ teachers: undefined });
  return found;
}
