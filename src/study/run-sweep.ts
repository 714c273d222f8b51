import { stepCost } from "../fit/train.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import { sum } from "../model/statistics.ts";
import { fitKey, type Journal, record } from "./journal.ts";
import type { Outcome } from "./outcome.ts";
import { parametersOf } from "./sweep.ts";
import type { StudyPool } from "./tasks.ts";

/** Work, in the units of `costOf`, that is worth a message to a worker: some ten milliseconds. */
const LEAST_BATCH = 5e7;
/** A long sweep uses batches up to this much larger, shrinking towards its end. */
const MOST_BATCH = 50 * LEAST_BATCH;

/** Multiplications in a fit, roughly. Only ratios matter. */
export function costOf({ hidden }: FitIdentity, { problem, recipe }: Workload): number {
  const parameters = parametersOf(hidden, problem);
  const values = problem.data.y.data.length;
  const geometry = 6 * parameters * parameters * (values + parameters);
  return recipe.steps * stepCost(recipe.optimizer, parameters, Math.min(recipe.batchSize ?? values, values)) + geometry;
}

/** Units of `costOf` that one core gets through in a second, within a factor of two or three. */
const COST_PER_SECOND = 1.2e10;

/** How long a sweep's fits should take one core. */
export function expectedSeconds(plan: readonly FitIdentity[], workload: Workload): number {
  const rows = workload.problem.data.x.rows;
  // Most steps of a second-order fit to many rows see only a subsample.
  const share = workload.recipe.optimizer === "adam" ? 1 : Math.min(1, 0.1 + 1000 / rows);
  return sum(plan.map((identity) => 4e6 + share * costOf(identity, workload))) / COST_PER_SECOND;
}

/** Places in the plan, in batches. The dearest go first, so that the workers finish together. */
function batches(plan: readonly FitIdentity[], places: readonly number[], workload: Workload): number[][] {
  const costs = plan.map((identity) => costOf(identity, workload));
  const result: number[][] = [];
  let room = 0;
  let left = sum(places.map((place) => costs[place]));
  for (const place of places.toSorted((a, b) => costs[b] - costs[a])) {
    if (room < costs[place]) {
      result.push([]);
      room = Math.min(MOST_BATCH, Math.max(LEAST_BATCH, left / 50));
    }
    result[result.length - 1].push(place);
    room -= costs[place];
    left -= costs[place];
  }
  return result;
}

/** The outcomes in the plan's order, fitting those that are not `known`. `report` hears of each as it arrives. */
export async function runSweep(
  pool: StudyPool,
  plan: readonly FitIdentity[],
  workload: Workload,
  { known, journal }: { readonly known?: ReadonlyMap<string, Outcome>; readonly journal?: Journal },
  report: (outcome: Outcome, done: number, place: number) => void,
): Promise<Outcome[]> {
  const outcomes = Array.from<Outcome>({ length: plan.length });
  let done = 0;
  const missing: number[] = [];
  for (const [place, identity] of plan.entries()) {
    const outcome = known?.get(fitKey(identity));
    if (outcome) report((outcomes[place] = outcome), ++done, place);
    else missing.push(place);
  }
  const groups = batches(plan, missing, workload);
  const inputs = groups.map((group) => group.map((place) => plan[place]));
  await pool.each("fit", inputs, (results, group) => {
    if (journal) record(journal, results);
    results.forEach((outcome, k) => report((outcomes[groups[group][k]] = outcome), ++done, groups[group][k]));
  });
  return outcomes;
}
