import { Evidence } from "../fit/evidence.ts";
import { withPool } from "../pool/pool.ts";
import type { Target } from "../target/problem.ts";
import { describeStudy } from "./describe.ts";
import { FitStore } from "./fit-store.ts";
import type { Journal } from "./journal.ts";
import type { StudyOptions } from "./options.ts";
import { begin, prepare, type Prepared } from "./prepare.ts";
import type { Study } from "./result.ts";
import { findWinner, fitSweep } from "./rounds.ts";
import { shrinkClass } from "./smallest.ts";
import { withChecksum } from "./stored/checksum.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";
import { setCriterion, toleranceInAdvance } from "./tolerance.ts";
import { Referee } from "./winner.ts";

/** The main job, once the target is sampled. `sources` may hold finished fits. */
export function runStudy(
  { workload, sampler, start, plan }: Prepared,
  sources: readonly Journal[],
  options: StudyOptions,
): Promise<Study> {
  const { settings } = start;
  return withPool(STUDY_TASKS, workload, options, async (pool: StudyPool) => {
    const evidence = new Evidence(workload, sampler, pool);
    const run = { pool, workload, plan, sources, journal: options.journal };
    const store = new FitStore(run, evidence, toleranceInAdvance(workload, settings));
    await fitSweep(store, options);

    const setting = await setCriterion(store, settings, options);
    store.judge(setting.criterion.tolerance);

    const goal = { criterion: setting.criterion, dense: settings.dense ?? false, noise: settings.noise[0] };
    const referee = new Referee(store, setting, goal.noise);
    const decision = await findWinner(store, referee, goal, settings, options);

    const result = await describeStudy(store, start, setting, decision, options);
    await options.onWinner?.(result);
    if (!decision.winner || settings.shrink === false) return result;

    const known = evidence.problem;
    const smallest = await shrinkClass(store, decision.winner, goal, settings, setting.validator, options);
    if (evidence.problem === known) return { ...result, smallest };
    // The worst points that shrinking found count against the members too.
    const revised = { ...decision, ...(await findWinner(store, referee, goal, settings, options)) };
    return { ...(await describeStudy(store, start, setting, revised, options)), smallest: revised.winner && smallest };
  }).then(withChecksum);
}

/**
 * Fits many small networks to a target, forms the class of those that fit equally well, takes their geometry, chooses
 * one, and searches below it. The result depends only on the target and the options, not on the workers or the platform.
 */
export async function study(target: Target, options: StudyOptions = {}): Promise<Study> {
  const prepared = await prepare(target, options);
  await begin(prepared, options);
  return runStudy(prepared, options.journal ? [options.journal] : [], options);
}
