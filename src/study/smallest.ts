import { TABLES } from "../fit/tuning.ts";
import type { JobOptions } from "../model/job.ts";
import type { Goal } from "../shrink/goal.ts";
import { describeShrunk, searchSmaller, type Shrunk } from "../shrink/search.ts";
import { candidateFor } from "../shrink/shrink-network.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, distinct, membersAt } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import type { Winner } from "./winner.ts";

const SIMPLEST_STARTS = 6;
const CLOSEST_STARTS = 2;

/** Shrinks the winner, the next simplest members, and the closest ones, which are often deeper or wider. */
export async function shrinkClass(
  store: FitStore,
  { fitIndex, confirmation }: Winner,
  goal: Goal,
  settings: StudySettings,
  { onProgress }: JobOptions,
): Promise<Shrunk> {
  const { fits, evidence, run } = store;
  const shapes = distinct(fits, membersAt(fits, goal.noise));
  const chosen = new Set([
    fitIndex,
    ...byIndex(fits, shapes).slice(0, SIMPLEST_STARTS),
    ...shapes.slice(0, CLOSEST_STARTS),
  ]);
  const starts = (await store.loadNetworks([...chosen])).map(({ network }) => network);
  const { crossValidated = null } = fits[fitIndex];
  const heldOutLimit = Math.max(
    goal.criterion.tolerance,
    settings.tolerance ?? TABLES.classMargin * (crossValidated ?? 0),
  );
  const search = {
    pool: run.pool,
    evidence,
    goal: { ...goal, criterion: { ...goal.criterion, heldOutLimit } },
    effort: settings.effort ?? 1,
    onProgress,
  };
  const given = { ...confirmation, crossValidated, candidate: candidateFor(search, starts[0], "start") };
  return describeShrunk(
    search,
    (await searchSmaller(search, starts, given.candidate, true)) ?? given,
    given.candidate.steps[0],
  );
}
