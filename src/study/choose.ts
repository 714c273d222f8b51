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
 * A table's error estimate can crown a wild fit, so a winner must also meet the tolerance when cross-validated.
 * If no fit would meet the default one, the estimates were too hopeful, and it is raised.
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

  const estimated = Math.max(DEFAULT_TOLERANCE, TABLE_MARGIN * (measures[ranked[0]]?.classError ?? 0));
  const first = settings.tolerance ?? estimated;
  await refit([
    ...distinct(ranked, identities).slice(0, CANDIDATES),
    ...paretoFront(measures, ranked),
    ...simplestMembers(first),
  ]);
  const lowestRefit = Math.min(...[...crossValidated.values()].map((error) => error ?? Infinity));
  const raised = !settings.tolerance && lowestRefit > estimated && lowestRefit < Infinity;
  const tolerance = raised ? TABLE_MARGIN * lowestRefit : first;
  await refit(simplestMembers(tolerance));
  const mayWin = (place: number): boolean => (crossValidated.get(place) ?? Infinity) <= tolerance;
  const rule = raised
    ? `${TABLE_MARGIN} × the best cross-validated error, since no fit's came near the best estimate`
    : `${TABLE_MARGIN} × the best error estimate, and at least ${DEFAULT_TOLERANCE}`;
  const straightLine = await pool.run("straightLine", noise);
  return { tolerance, toleranceRule: settings.tolerance ? GIVEN : rule, crossValidated, straightLine, mayWin };
}
