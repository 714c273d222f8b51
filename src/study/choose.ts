// Setting the tolerance, and deciding which members may win.

import { AMPLE } from "../fit/cross-validate.ts";
import { DEFAULT_TOLERANCE, type FitIdentity, formulaTolerance, isWithin, TABLE_MARGIN } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import type { Network } from "../model/network.ts";
import { networkOfOutcome, type Outcome, startOf } from "./outcome.ts";
import { byError, paretoFront } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import type { StudyPool } from "./tasks.ts";

export interface Standard {
  readonly tolerance: number;
  readonly toleranceRule: string;
  /** For a table: by place among the outcomes, for the fits that were refitted. */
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

/** For a formula; and for a largest error, which cross-validation does not estimate. */
export function formulaStandard({ maxError, tolerance = maxError, noise }: StudySettings): Standard {
  const toleranceRule = tolerance ? GIVEN : `${DEFAULT_TOLERANCE}, or half the largest noise if that is more`;
  return {
    tolerance: tolerance ?? formulaTolerance(noise),
    toleranceRule,
    crossValidated: new Map(),
    straightLine: null,
    mayWin: () => true,
  };
}

/** Refits start afresh, from the fit's own seed and the next ones, so that they know nothing of the held-out rows. */
function startsFor(workload: Workload, outcome: Outcome): Network[] {
  const { identity, measures } = outcome;
  if (workload.problem.data.y.data.length >= AMPLE * measures.parameters) return [networkOfOutcome(workload, outcome)];
  return Array.from({ length: FRESH_STARTS }, (_, k) => startOf(workload, { ...identity, seed: identity.seed + k }));
}

/** The first of each shape and activation. */
export function distinct(places: readonly number[], identities: readonly FitIdentity[]): number[] {
  const seen = new Set<string>();
  return places.filter((place) => {
    const key = `${identities[place].hidden.join()} ${identities[place].activation}`;
    return !seen.has(key) && seen.add(key);
  });
}

/**
 * A table's error estimate can crown a wild fit, so a winner must also pass cross-validation: it must meet a given
 * tolerance there too, and otherwise not be wild. Wild fits do not set the default tolerance.
 */
export async function tableStandard(
  pool: StudyPool,
  workload: Workload,
  settings: StudySettings,
  outcomes: readonly Outcome[],
  indexes: readonly (number | null)[],
): Promise<Standard> {
  const [noise] = settings.noise;
  const measures = outcomes.map((outcome) => outcome.measures);
  const identities = outcomes.map((outcome) => outcome.identity);
  const ranked = byError(
    measures,
    [...outcomes.keys()].filter((place) => identities[place].noise === noise),
  );

  const crossValidated = new Map<number, number | null>();
  const refit = async (places: readonly number[]): Promise<void> => {
    const fresh = [...new Set(places)].filter((place) => !crossValidated.has(place));
    const inputs = fresh.map((place) => ({ starts: startsFor(workload, outcomes[place]), noise }));
    (await pool.map("cross-validate", "crossValidate", inputs)).forEach((error, k) =>
      crossValidated.set(fresh[k], error),
    );
  };
  const simplestMembers = (tolerance: number): number[] => {
    const members = distinct(
      ranked.filter((place) => isWithin(measures[place], tolerance)),
      identities,
    );
    return members.sort((a, b) => indexes[a]! - indexes[b]!).slice(0, CANDIDATES);
  };

  const limitNear = (place: number | undefined, margin: number): number =>
    settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, place === undefined ? 0 : margin * measures[place].classError!);
  await refit([...distinct(ranked, identities).slice(0, CANDIDATES), ...paretoFront(measures, ranked)]);
  const lowestRefit = Math.min(Number.MAX_VALUE / 2, ...[...crossValidated.values()].map((error) => error ?? Infinity));
  const passMark = settings.tolerance ?? Math.max(DEFAULT_TOLERANCE, WILD * lowestRefit);
  const passes = (place: number): boolean => (crossValidated.get(place) ?? Infinity) <= passMark;
  const leader = ranked.find(passes) ?? ranked[0];
  const [tolerance, winning] = [limitNear(leader, TABLE_MARGIN), limitNear(leader, CLOSE_TO_BEST)];
  await refit(simplestMembers(winning));
  const mayWin = (place: number): boolean => passes(place) && isWithin(measures[place], winning);
  const rule = `${TABLE_MARGIN} × the best error estimate among fits that pass cross-validation, and at least ${DEFAULT_TOLERANCE}`;
  const straightLine = await pool.run("straightLine", noise);
  return { tolerance, toleranceRule: settings.tolerance ? GIVEN : rule, crossValidated, straightLine, mayWin };
}
