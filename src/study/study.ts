import { scaledTolerance } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { counted, grouped } from "../model/text.ts";
import { withPool } from "../pool/pool.ts";
import type { Target } from "../target/problem.ts";
import { formClass } from "./classes.ts";
import type { Journal } from "./journal.ts";
import { FitStore } from "./fit-store.ts";
import type { IndexFunction, StudyOptions } from "./options.ts";
import { networkOfOutcome } from "./outcome.ts";
import { begin, prepare, type Prepared } from "./prepare.ts";
import type { EquivalenceClass, Study } from "./result.ts";
import { runSweep } from "./run-sweep.ts";
import { shrinkClass } from "./smallest.ts";
import { countSolutions } from "./solutions.ts";
import { setCriterion, toleranceInAdvance } from "./tolerance.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";
import { chooseWinner } from "./winner.ts";

async function fitAll(store: FitStore, { onProgress, onFit }: StudyOptions): Promise<void> {
  const { plan, workload } = store.run;
  let done = 0;
  let delivered: Promise<unknown> = Promise.resolve();
  onProgress?.({ stage: "fit", done, total: plan.length });
  await runSweep(store.run, [...plan.keys()], (outcome, index) => {
    store.add(outcome, index);
    onProgress?.({ stage: "fit", done: ++done, total: plan.length });
    if (!onFit) return;
    const { identity, measures } = outcome;
    const network = measures.failed ? null : networkOfOutcome(workload, outcome);
    const delivery = onFit({ ...identity, ...measures, index, modelIndex: store.fits[index].modelIndex, network });
    delivered = Promise.all([delivered, delivery]).then(() => undefined);
    // A rejection is thrown below, and must not count as unhandled until then.
    delivered.catch(() => undefined);
  });
  await delivered;
}

async function reindex({ fits }: FitStore, index: IndexFunction): Promise<void> {
  for (const fit of fits) {
    if (fit.failed) continue;
    const { inClass: _inClass, determinedDirections: _determined, modelIndex: _default, ...measured } = fit;
    fit.modelIndex = await index(measured);
    if (!Number.isFinite(fit.modelIndex))
      throw new InputError(`modelIndex must return a finite number, not ${fit.modelIndex}.`);
  }
}

function revisionNote({ otherRevision, fits }: FitStore): string {
  return (
    `${grouped(otherRevision)} of ${counted(fits.length, "fit")} came from a journal that another revision of the ` +
    "fitting algorithm wrote, so a fresh run gives other figures. To fit them again, use a new folder."
  );
}

/** The main job, once the target is sampled: fit, class, geometry, choose and shrink. `sources` may hold finished fits. */
export function runStudy(
  { workload, start, plan }: Prepared,
  sources: readonly Journal[],
  options: StudyOptions,
): Promise<Study> {
  const { settings } = start;
  return withPool(STUDY_TASKS, workload, options, async (pool: StudyPool) => {
    const run = { pool, workload, plan, sources, journal: options.journal };
    const store = new FitStore(run, toleranceInAdvance(workload, settings));
    await fitAll(store, options);
    if (options.modelIndex) await reindex(store, options.modelIndex);
    const setting = await setCriterion(store, settings);
    const { criterion } = setting;
    store.judge(criterion.tolerance);
    const classes: EquivalenceClass[] = [];
    for (const level of settings.noise) classes.push(await formClass(store, level, settings.top));
    const result: Study = {
      format: "sloppynet/study",
      version: 1,
      ...start,
      tolerance: criterion.tolerance,
      scaledTolerance: scaledTolerance(workload, criterion.tolerance),
      toleranceRule: setting.toleranceRule,
      indexRule: options.modelIndex
        ? "the caller's own function"
        : "parameters × (parameters − effective rank) × FLOPs",
      ...(store.otherRevision > 0 && { notes: [revisionNote(store)] }),
      fits: store.fits,
      classes,
      solutions: await countSolutions(store, settings.noise[0]),
      best: await chooseWinner(store, setting, settings.noise[0]),
      smallest: null,
      straightLine: setting.straightLine,
    };
    await options.onWinner?.(result);
    return { ...result, smallest: await shrinkClass(store, result, criterion, options) };
  });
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
