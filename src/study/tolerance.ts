// Sets a study's criterion: from the options and, for a table without a tolerance, from the fits and their refits.

import { type Criterion, criterionOf, givenTolerance, validationOf } from "../fit/criterion.ts";
import { TABLES } from "../fit/tuning.ts";
import { DEFAULT_TOLERANCE, formulaTolerance, isWithin } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import type { Network } from "../model/network.ts";
import type { FitStore } from "./fit-store.ts";
import { startOf } from "./outcome.ts";
import { atNoise, byError, byIndex, distinct, paretoFront } from "./ranking.ts";
import type { StudySettings } from "./result.ts";

export interface Setting {
  readonly criterion: Criterion;
  readonly toleranceRule: string;
  /** The largest class error of a winner. It is under the tolerance if that was derived from a table's fits. */
  readonly winningError: number;
  readonly straightLine: number | null;
}

const GIVEN = "the value that was given";

/** The tolerance, unless it is a table's default, which depends on the fits. */
export function toleranceInAdvance({ problem }: Workload, settings: StudySettings): number | undefined {
  return givenTolerance(settings) ?? (problem.holdout ? formulaTolerance(settings.noise) : undefined);
}

/** Refits start afresh, from the fit's own seed and the next ones, so that they know nothing of the held-out rows. */
async function startsFor(store: FitStore, fitIndexes: readonly number[]): Promise<Network[][]> {
  const { workload, plan } = store.run;
  const ample = fitIndexes.filter(
    (fitIndex) =>
      workload.problem.data.y.data.length >= TABLES.valuesPerParameterToReuse * store.fits[fitIndex].parameters,
  );
  const loaded = await store.loadNetworks(ample);
  return fitIndexes.map((fitIndex) =>
    ample.includes(fitIndex)
      ? [loaded[ample.indexOf(fitIndex)].network]
      : Array.from({ length: TABLES.freshStarts }, (_, k) =>
          startOf(workload, { ...plan[fitIndex], seed: plan[fitIndex].seed + k }),
        ),
  );
}

/**
 * A fit with a low estimate can still be far off between rows, so a winner must also pass cross-validation: it must meet a
 * given tolerance there too, or else be near the best. Fits that do not pass do not set the default tolerance.
 */
async function settingByFolds(store: FitStore, settings: StudySettings): Promise<Setting> {
  const { fits, run } = store;
  const [noise] = settings.noise;
  const ranked = byError(fits, atNoise(fits, noise));

  const crossValidated = new Map<number, number | null>();
  const refit = async (fitIndexes: readonly number[]): Promise<void> => {
    const fresh = [...new Set(fitIndexes)].filter((fitIndex) => !crossValidated.has(fitIndex));
    const inputs = (await startsFor(store, fresh)).map((starts) => ({ starts, noise }));
    const errors = await run.pool.map("cross-validate", "crossValidate", inputs);
    errors.forEach((error, k) => crossValidated.set(fresh[k], error));
  };
  const simplestMembers = (tolerance: number): number[] => {
    const members = ranked.filter((fitIndex) => isWithin(fits[fitIndex], tolerance));
    return byIndex(fits, distinct(fits, members)).slice(0, TABLES.candidates);
  };

  const limitNear = (fitIndex: number | undefined, margin: number): number =>
    settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, fitIndex === undefined ? 0 : margin * fits[fitIndex].classError!);
  await refit([...distinct(fits, ranked).slice(0, TABLES.candidates), ...paretoFront(fits, ranked)]);
  const lowestRefit = Math.min(Number.MAX_VALUE / 2, ...[...crossValidated.values()].map((error) => error ?? Infinity));
  const passMark = settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, TABLES.heldOutMargin * lowestRefit);
  const passes = (fitIndex: number): boolean => (crossValidated.get(fitIndex) ?? Infinity) <= passMark;
  const leader = ranked.find(passes) ?? ranked[0];
  const [tolerance, winning] = [limitNear(leader, TABLES.classMargin), limitNear(leader, TABLES.winnerMargin)];
  await refit(simplestMembers(winning));
  for (const [fitIndex, error] of crossValidated) fits[fitIndex].crossValidated = error;
  const rule = `${TABLES.classMargin} × the best error estimate among fits that pass cross-validation, and at least ${DEFAULT_TOLERANCE}`;
  const straightLine = await run.pool.run("straightLine", noise);
  const criterion = { ...criterionOf(run.workload.problem, "nrmse", tolerance), heldOutLimit: passMark };
  return { criterion, toleranceRule: settings.tolerance ? GIVEN : rule, winningError: winning, straightLine };
}

export async function setCriterion(store: FitStore, settings: StudySettings): Promise<Setting> {
  const { workload } = store.run;
  const { problem, metric } = workload;
  if (validationOf(problem, metric) === "folds") return settingByFolds(store, settings);
  const tolerance = toleranceInAdvance(workload, settings)!;
  const rule = `${DEFAULT_TOLERANCE}, or half the largest noise if that is more`;
  return {
    criterion: criterionOf(problem, metric, tolerance),
    toleranceRule: givenTolerance(settings) ? GIVEN : rule,
    winningError: tolerance,
    straightLine: null,
  };
}
