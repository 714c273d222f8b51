// What a study makes of its members: their distinct solutions, the winner, and the search below it.

import type { Bound } from "../bound/prove.ts";
import { labelled } from "../fit/error.ts";
import { TABLE_MARGIN } from "../fit/verdict.ts";
import { searchSmallest, type Shrunk } from "../shrink/search.ts";
import type { JobOptions } from "../model/job.ts";
import { distinct, type Standard } from "./choose.ts";
import { detail, type Findings } from "./classes.ts";
import { networkOfOutcome } from "./outcome.ts";
import { byError } from "./ranking.ts";
import type { Study, StudySettings } from "./result.ts";
import { countSolutions, MOST_EXAMINED, type Solutions } from "./solutions.ts";

/** Members whose largest error is put to the proof, before the study gives up on a winner. */
const PROOFS = 20;
const SIMPLEST_STARTS = 6;
const CLOSEST_STARTS = 2;

function members({ fits }: Findings, noise: number): number[] {
  return byError(
    fits,
    [...fits.keys()].filter((place) => fits[place].inClass && fits[place].noise === noise),
  );
}

function byIndex({ fits }: Findings, places: readonly number[]): number[] {
  return places.toSorted((a, b) => fits[a].modelIndex! - fits[b].modelIndex!);
}

/** The member with the lowest index that may win. A largest error must also be proven, where it can be. */
export async function chooseWinner(
  findings: Findings,
  standard: Standard,
  settings: StudySettings,
): Promise<Study["best"]> {
  const { pool, workload, outcomes } = findings;
  for (const place of byIndex(findings, members(findings, settings.noise[0]))
    .filter(standard.mayWin)
    .slice(0, PROOFS)) {
    const bound: Bound | null = await pool.run("prove", networkOfOutcome(workload, outcomes[place]));
    if (!settings.maxError || !bound || (bound.upper ?? Infinity) <= settings.maxError) {
      const [fit] = await detail(findings, [place]);
      return { ...fit, network: labelled(fit.network, workload.problem, standard.tolerance, workload.absolute), bound };
    }
  }
  return null;
}

export function solutionsOf(findings: Findings, noise: number): Solutions {
  const simplest = byIndex(findings, members(findings, noise)).slice(0, MOST_EXAMINED);
  return countSolutions(simplest.map((place) => networkOfOutcome(findings.workload, findings.outcomes[place])));
}

/** Shrinks the winner, the next simplest members, and the closest ones, which are often deeper or wider. */
export async function shrinkClass(
  findings: Findings,
  { best, settings, tolerance }: Study,
  { onProgress }: JobOptions,
): Promise<Shrunk | null> {
  if (!best) return null;
  const { pool, workload, outcomes, fits } = findings;
  const shapes = distinct(members(findings, best.noise), fits);
  const places = new Set([
    best.index,
    ...byIndex(findings, shapes).slice(0, SIMPLEST_STARTS),
    ...shapes.slice(0, CLOSEST_STARTS),
  ]);
  const goal = {
    tolerance,
    heldOutLimit: settings.tolerance ?? TABLE_MARGIN * (best.crossValidated ?? 0),
    absolute: settings.maxError !== undefined,
    dense: settings.dense ?? false,
    noise: best.noise,
  };
  const starts = [...places].map((place) =>
    place === best.index ? best.network : networkOfOutcome(workload, outcomes[place]),
  );
  const smallest = await searchSmallest({ pool, workload, goal, effort: settings.effort ?? 1, onProgress }, starts);
  // If the winner itself came back, so does the figure that it was chosen by.
  return smallest.network === starts[0]
    ? { ...smallest, crossValidated: best.crossValidated ?? smallest.crossValidated }
    : smallest;
}
