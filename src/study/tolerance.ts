// Sets a study's tolerance: from the options or, for a table, from the fits and their refits.

import { givenTolerance } from "../judge/criterion.ts";
import { DEFAULT_TOLERANCE, formulaTolerance, isWithin } from "../judge/fit.ts";
import { foldsJudgeOf } from "../judge/judge-of.ts";
import { beats, oneStandardErrorLimit } from "../judge/standard-error.ts";
import type { Workload } from "../judge/workload.ts";
import { sum } from "../model/statistics.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { atNoise, byError, byIndex, distinct } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { goesInRounds } from "./sweep.ts";
import { Validator } from "./validation.ts";
import { widen } from "./widen.ts";

export interface ClassRule {
  readonly tolerance: number;
  /** In words. */
  readonly rule: string;
  /** Only if the fits are judged by folds. */
  readonly validator?: Validator;
  readonly noBetterThanMean?: true;
}

const RULES = {
  given: "the value that was given",
  noise: `${DEFAULT_TOLERANCE}, or half the largest noise if that is more`,
  folds: `one standard error over the lowest cross-validated error, and at least an NRMSE of ${DEFAULT_TOLERANCE}`,
};
/** Shapes that are cross-validated at once from each end of the class: the lowest indexes and the lowest errors. */
const CANDIDATES = 4;
/** How often the simplest members are put to the folds. Each time, those that fail make way for others. */
const PASSES = 4;

function scaledTo(total: number, losses: Float64Array): Float64Array {
  const factor = total / sum(losses);
  return losses.map((loss) => loss * factor || 0);
}

/** Undefined if it depends on the fits. */
export function toleranceInAdvance(workload: Workload, settings: StudySettings): number | undefined {
  return (
    givenTolerance(settings) ??
    (foldsJudgeOf(workload, settings.noise[0]) ? undefined : formulaTolerance(settings.noise))
  );
}

/** A fit's own estimate can be far too low, so a table's tolerance is set by cross-validation, which a winner must also pass. */
export async function classRuleOf(store: FitStore, settings: StudySettings, options: StudyOptions): Promise<ClassRule> {
  const { fits, run } = store;
  const [[noise], given] = [settings.noise, givenTolerance(settings)];
  const judge = foldsJudgeOf(run.workload, noise);
  if (!judge) return { tolerance: toleranceInAdvance(run.workload, settings)!, rule: RULES[given ? "given" : "noise"] };

  const { scoring } = judge;
  const validator = new Validator(store, judge, noise);
  const least = scoring.errorOf(DEFAULT_TOLERANCE * DEFAULT_TOLERANCE);
  const ranked = (): number[] => byError(fits, atNoise(fits, noise));
  await validator.validate([
    ...distinct(fits, ranked()).slice(0, CANDIDATES),
    ...ranked().filter((k) => fits[k].hidden.length === 0),
  ]);
  if (goesInRounds(settings, run.workload)) await widen(store, validator, given ?? least, options);

  const guessing = judge.unitLosses(judge.guesses());
  const shapes = (): { losses: Float64Array; stated: number }[] =>
    validator.validated
      .filter(({ fitIndex }) => fits[fitIndex].classError !== null)
      .map(({ fitIndex, refits }) => ({
        losses: judge.unitLosses(refits.held),
        stated: scoring.lossOf(fits[fitIndex].classError!),
      }));
  const limit = (): number => {
    const models = shapes().map(({ losses, stated }) => scaledTo(stated, losses));
    return (
      given ?? Math.max(least, models.length > 0 ? scoring.errorOf(Math.min(1, oneStandardErrorLimit(models))) : 0)
    );
  };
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
    await validator.validate([...open, ...members.slice(0, CANDIDATES)]);
  }
  const isUseless =
    !given && shapes().length > 0 && !shapes().some(({ losses }) => sum(losses) < 1 && beats(losses, guessing));
  return {
    tolerance: limit(),
    rule: RULES[given ? "given" : "folds"],
    validator,
    ...(isUseless && { noBetterThanMean: true }),
  };
}
