// Sets a study's criterion: from the options and, for a table without a tolerance, from the fits and their refits.

import { type Criterion, criterionOf, givenTolerance, validationOf } from "../fit/criterion.ts";
import { fromShown } from "../fit/scores.ts";
import { beats, oneStandardErrorLimit } from "../fit/standard-error.ts";
import { TABLES } from "../fit/tuning.ts";
import { DEFAULT_TOLERANCE, formulaTolerance, isWithin } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import { sum } from "../model/statistics.ts";
import { isTable } from "../target/problem.ts";
import type { FitStore } from "./fit-store.ts";
import { widen } from "./ladder.ts";
import type { StudyOptions } from "./options.ts";
import { atNoise, byError, byIndex, distinct } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { goesInRounds } from "./sweep.ts";
import { Validator } from "./validation.ts";

export interface Setting {
  readonly criterion: Criterion;
  readonly toleranceRule: string;
  /** Only if the fits are judged by folds. */
  readonly validator?: Validator;
  readonly noBetterThanMean?: true;
  readonly straightLine: number | null;
}

const GIVEN = "the value that was given";

/** The tolerance, unless it is a table's default, which depends on the fits. */
export function toleranceInAdvance({ problem }: Workload, settings: StudySettings): number | undefined {
  const given = givenTolerance(settings);
  return (given && fromShown(given, problem.data)) ?? (isTable(problem) ? undefined : formulaTolerance(settings.noise));
}

const BY_FOLDS = `one standard error over the lowest cross-validated error, and at least an NRMSE of ${DEFAULT_TOLERANCE}`;
/** How often the simplest members are put to the folds. Each time, those that fail make way for others. */
const PASSES = 4;

/** A fit's own estimate can be far too low, so the tolerance is set by cross-validation, which a winner must also pass. */
async function settingByFolds(store: FitStore, settings: StudySettings, options: StudyOptions): Promise<Setting> {
  const { fits, run } = store;
  const { problem } = run.workload;
  const [noise] = settings.noise;
  const given = toleranceInAdvance(run.workload, settings);
  const validator = new Validator(store, noise);
  const ranked = (): number[] => byError(fits, atNoise(fits, noise));
  const lines = ranked().filter((k) => fits[k].hidden.length === 0);
  await validator.validate([...distinct(fits, ranked()).slice(0, TABLES.candidates), ...lines]);
  if (goesInRounds(settings, problem)) await widen(store, validator, given ?? DEFAULT_TOLERANCE, settings, options);

  const mean = validator.table.baseline();
  const losses = (): Float64Array[] =>
    validator.validated.flatMap(({ fitIndex, refits }) => (fits[fitIndex].classError === null ? [] : [refits.losses]));
  const limit = (): number =>
    given ??
    Math.max(DEFAULT_TOLERANCE, losses().length > 0 ? Math.min(mean.nrmse, oneStandardErrorLimit(losses())) : 0);
  for (let pass = 0; pass < PASSES; pass++) {
    const tolerance = limit();
    const members = distinct(
      fits,
      byIndex(
        fits,
        ranked().filter((k) => isWithin(fits[k], tolerance)),
      ),
    );
    const open = [...members.slice(0, 1), ...ranked().slice(0, 1)].filter((k) => validator.of(k) === undefined);
    if (open.length === 0) break;
    await validator.validate([...open, ...members.slice(0, TABLES.candidates)]);
  }
  const isUseless = !given && losses().length > 0 && !losses().some((one) => sum(one) < 1 && beats(one, mean.losses));
  return {
    criterion: criterionOf(problem, run.workload, limit()),
    toleranceRule: given ? GIVEN : BY_FOLDS,
    validator,
    ...(isUseless && { noBetterThanMean: true }),
    straightLine: await run.pool.run("straightLine", noise),
  };
}

export async function setCriterion(store: FitStore, settings: StudySettings, options: StudyOptions): Promise<Setting> {
  const { workload } = store.run;
  const { problem, metric } = workload;
  if (validationOf(problem, metric) === "folds") return settingByFolds(store, settings, options);
  const tolerance = toleranceInAdvance(workload, settings)!;
  const rule = `${DEFAULT_TOLERANCE}, or half the largest noise if that is more`;
  return {
    criterion: criterionOf(problem, workload, tolerance),
    toleranceRule: givenTolerance(settings) ? GIVEN : rule,
    straightLine: null,
  };
}
