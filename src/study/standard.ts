// Setting the tolerance, and deciding which members may win.

import { AMPLE } from "../fit/cross-validate.ts";
import { DEFAULT_TOLERANCE, formulaTolerance, isWithin, TABLE_MARGIN } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import type { Network } from "../model/network.ts";
import type { Ledger } from "./ledger.ts";
import { startOf } from "./outcome.ts";
import { atNoise, byError, byIndex, distinct, paretoFront } from "./ranking.ts";
import type { StudySettings } from "./result.ts";

export interface Standard {
  readonly tolerance: number;
  readonly toleranceRule: string;
  /** For a table: by place among the fits, for those that were refitted. */
  readonly crossValidated: ReadonlyMap<number, number | null>;
  readonly straightLine: number | null;
  /** Whether a member, by its place, may be the winner. */
  readonly mayWin: (place: number) => boolean;
}

const GIVEN = "the value that was given";
/** Shapes refitted from each end of the class: the lowest indexes and the lowest errors. */
const CANDIDATES = 6;
/** A fit is wild if its cross-validated error is over this many times the best. Five folds cannot judge more finely. */
const WILD = 1.3;
/** Unless the user set the tolerance, a winner's estimate is within this factor of the best: size may not cost more. */
const CLOSE_TO_BEST = 1.015;
const FRESH_STARTS = 3;

/** The tolerance, unless it is a table's default, which depends on the fits. */
export function toleranceInAdvance(
  { problem }: Workload,
  { maxError, tolerance = maxError, noise }: StudySettings,
): number | undefined {
  return tolerance ?? (problem.holdout ? formulaTolerance(noise) : undefined);
}

/** Refits start afresh, from the fit's own seed and the next ones, so that they know nothing of the held-out rows. */
async function startsFor(ledger: Ledger, places: readonly number[]): Promise<Network[][]> {
  const { workload, plan } = ledger.run;
  const ample = places.filter((place) => workload.problem.data.y.data.length >= AMPLE * ledger.fits[place].parameters);
  const recalled = await ledger.recall(ample);
  return places.map((place) =>
    ample.includes(place)
      ? [recalled[ample.indexOf(place)].network]
      : Array.from({ length: FRESH_STARTS }, (_, k) =>
          startOf(workload, { ...plan[place], seed: plan[place].seed + k }),
        ),
  );
}

/**
 * A table's error estimate can crown a wild fit, so a winner must also pass cross-validation: it must meet a given
 * tolerance there too, and otherwise not be wild. Wild fits do not set the default tolerance.
 */
async function tableStandard(ledger: Ledger, settings: StudySettings): Promise<Standard> {
  const { fits, run } = ledger;
  const [noise] = settings.noise;
  const ranked = byError(fits, atNoise(fits, noise));

  const crossValidated = new Map<number, number | null>();
  const refit = async (places: readonly number[]): Promise<void> => {
    const fresh = [...new Set(places)].filter((place) => !crossValidated.has(place));
    const inputs = (await startsFor(ledger, fresh)).map((starts) => ({ starts, noise }));
    const errors = await run.pool.map("cross-validate", "crossValidate", inputs);
    errors.forEach((error, k) => crossValidated.set(fresh[k], error));
  };
  const simplestMembers = (tolerance: number): number[] => {
    const members = ranked.filter((place) => isWithin(fits[place], tolerance));
    return byIndex(fits, distinct(fits, members)).slice(0, CANDIDATES);
  };

  const limitNear = (place: number | undefined, margin: number): number =>
    settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, place === undefined ? 0 : margin * fits[place].classError!);
  await refit([...distinct(fits, ranked).slice(0, CANDIDATES), ...paretoFront(fits, ranked)]);
  const lowestRefit = Math.min(Number.MAX_VALUE / 2, ...[...crossValidated.values()].map((error) => error ?? Infinity));
  const passMark = settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, WILD * lowestRefit);
  const passes = (place: number): boolean => (crossValidated.get(place) ?? Infinity) <= passMark;
  const leader = ranked.find(passes) ?? ranked[0];
  const [tolerance, winning] = [limitNear(leader, TABLE_MARGIN), limitNear(leader, CLOSE_TO_BEST)];
  await refit(simplestMembers(winning));
  const mayWin = (place: number): boolean => passes(place) && isWithin(fits[place], winning);
  const rule = `${TABLE_MARGIN} × the best error estimate among fits that pass cross-validation, and at least ${DEFAULT_TOLERANCE}`;
  const straightLine = await run.pool.run("straightLine", noise);
  return { tolerance, toleranceRule: settings.tolerance ? GIVEN : rule, crossValidated, straightLine, mayWin };
}

export async function setStandard(ledger: Ledger, settings: StudySettings): Promise<Standard> {
  const { workload } = ledger.run;
  // Cross-validation does not estimate a largest error.
  if (!workload.problem.holdout && !workload.absolute) return tableStandard(ledger, settings);
  const rule = `${DEFAULT_TOLERANCE}, or half the largest noise if that is more`;
  return {
    tolerance: toleranceInAdvance(workload, settings)!,
    toleranceRule: (settings.tolerance ?? settings.maxError) ? GIVEN : rule,
    crossValidated: new Map(),
    straightLine: null,
    mayWin: () => true,
  };
}
