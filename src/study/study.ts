import { Evidence } from "../judge/evidence.ts";
import { withPool } from "../pool/pool.ts";
import type { Search } from "../search/search.ts";
import type { Target } from "../target/problem.ts";
import { describeStudy } from "./describe.ts";
import { type Ensemble, formEnsemble } from "./ensemble.ts";
import { FitStore } from "./fit-store.ts";
import type { Journal } from "./journal.ts";
import type { StudyOptions } from "./options.ts";
import { begin, prepare, type Prepared } from "./prepare.ts";
import type { Study } from "./result.ts";
import { fitSweep } from "./rounds.ts";
import { shrinkClass } from "./smallest.ts";
import { withChecksum } from "./stored/checksum.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";
import { type ClassRule, classRuleOf, toleranceInAdvance } from "./tolerance.ts";
import { type Decision, findWinner } from "./winner.ts";

/** Makes the sweep's fits, and says which are members. `sources` may hold finished fits. */
export async function fitClass(
  { workload, sampler, start: { settings }, plan }: Prepared,
  pool: StudyPool,
  sources: readonly Journal[],
  options: StudyOptions,
): Promise<{ store: FitStore; rule: ClassRule }> {
  const run = { pool, workload, plan, sources, journal: options.journal };
  const store = new FitStore(run, new Evidence(workload, sampler, pool), toleranceInAdvance(workload, settings));
  await fitSweep(store, options);
  const rule = await classRuleOf(store, settings, options);
  store.judge(rule.tolerance);
  return { store, rule };
}

/** The main job, once the target is sampled. */
export function runStudy(prepared: Prepared, sources: readonly Journal[], options: StudyOptions): Promise<Study> {
  const { settings } = prepared.start;
  return withPool(STUDY_TASKS, prepared.workload, options, async (pool: StudyPool) => {
    const { store, rule } = await fitClass(prepared, pool, sources, options);
    const { evidence } = store;
    const {
      dense = false,
      effort = 1,
      float32,
      noise: [noise],
    } = settings;
    const search: Search = {
      pool,
      evidence,
      goal: { tolerance: rule.tolerance, float32, dense, noise },
      effort,
      onProgress: options.onProgress,
    };
    const decide = async (earlier?: Decision): Promise<{ decision: Decision; ensemble?: Ensemble; result: Study }> => {
      const decision = { ...earlier, ...(await findWinner(store, rule, search, settings, options)) };
      const ensemble = decision.winner ? await formEnsemble(store, rule, decision.winner) : undefined;
      return {
        decision,
        ensemble,
        result: await describeStudy(store, prepared.start, rule, decision, ensemble?.model, options),
      };
    };
    const { decision, ensemble, result } = await decide();
    await options.onWinner?.(result);
    if (!decision.winner || settings.shrink === false) return result;

    const known = evidence.problem;
    const smallest = await shrinkClass(store, decision.winner, search, settings, ensemble?.teachers);
    // The worst points that shrinking found count against the members too.
    const revised = evidence.problem === known ? result : (await decide(decision)).result;
    return { ...revised, smallest: revised.best && smallest };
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
