import { tableEstimate } from "../fit/estimate.ts";
import { TABLES } from "../fit/tuning.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { lowest } from "../model/statistics.ts";
import type { PoolOptions } from "../pool/pool.ts";
import { type Candidate, candidateOf, type Goal } from "../shrink/goal.ts";
import { describeShrunk, type Examined, type Search, searchSmaller, type Shrunk } from "../shrink/search.ts";
import type { Problem } from "../target/problem.ts";
import { distill } from "./distill.ts";
import { chooseShapes } from "./ensemble.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, byIndex, distinct, membersAt } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { shownShrunk } from "./shown.ts";
import { startsSmall } from "./sweep.ts";
import type { Validator } from "./validation.ts";
import type { Winner } from "./winner.ts";

const SIMPLEST_STARTS = 6;
const CLOSEST_STARTS = 2;
const START_MARGIN = 1.01;

/**
 * The search counts every nonzero parameter, which is stricter than the class's rule. Its limit is raised, if need be,
 * until some fit can start it; the result must still pass cross-validation.
 */
function prunable(
  fits: FitStore["fits"],
  problem: Problem,
  { noise, criterion }: Goal,
): { limit: number; places: number[] } {
  const ranked = byError(fits, atNoise(fits, noise));
  const estimateOf = (k: number): number => tableEstimate(fits[k].nrmse!, fits[k].parameters, problem);
  const least = estimateOf(lowest(ranked, estimateOf) ?? ranked[0]);
  const limit = Math.max(criterion.tolerance, least < Infinity ? START_MARGIN * least : 0);
  const shapes = distinct(
    fits,
    ranked.filter((k) => estimateOf(k) <= limit),
  );
  return { limit, places: [...shapes.slice(0, 1), ...byIndex(fits, shapes).slice(0, SIMPLEST_STARTS)] };
}

/** The held-out error that the smallest network may have, given that of the class's mean. */
function withSlack(tolerance: number, ofClass: number): number {
  const { error, explained } = TABLES.slackToShrink;
  const squared = ofClass * ofClass;
  return Math.max(tolerance, Math.min(error * ofClass, Math.sqrt(squared + explained * Math.max(0, 1 - squared))));
}

/** Searches below the winner, the next simplest members, and the closest ones, which are often deeper or wider. */
async function searchBelow(
  store: FitStore,
  search: Search,
  fitIndex: number,
  given: Candidate,
): Promise<Examined | null> {
  const { fits, evidence } = store;
  const { goal } = search;
  const shapes = distinct(fits, membersAt(fits, goal.noise));
  const { limit, places } =
    goal.criterion.validation === "folds"
      ? prunable(fits, evidence.problem, goal)
      : {
          limit: goal.criterion.tolerance,
          places: [...byIndex(fits, shapes).slice(0, SIMPLEST_STARTS), ...shapes.slice(0, CLOSEST_STARTS)],
        };
  const starts = (await store.loadNetworks([...new Set([fitIndex, ...places])])).map(({ network }) => network);
  const criterion = { ...goal.criterion, tolerance: limit };
  return searchSmaller({ ...search, goal: { ...goal, criterion } }, starts, given, true);
}

export async function shrinkClass(
  store: FitStore,
  { fitIndex, confirmation }: Winner,
  goal: Goal,
  settings: StudySettings,
  validator: Validator | undefined,
  { onProgress }: PoolOptions,
): Promise<Shrunk> {
  const { fits, evidence, run } = store;
  const { tolerance } = goal.criterion;
  const choice = validator && chooseShapes(store, validator);
  const isDerived = choice && !settings.tolerance && tolerance > DEFAULT_TOLERANCE;
  const heldOutLimit = isDerived ? withSlack(tolerance, choice.heldOut.nrmse) : tolerance;
  const criterion = { ...goal.criterion, heldOutLimit };
  const search = { pool: run.pool, evidence, goal: { ...goal, criterion }, effort: settings.effort ?? 1, onProgress };
  const [{ network }] = await store.loadNetworks([fitIndex]);
  const given = candidateOf(network, goal, "start", fits[fitIndex].classError!);
  const smaller = await (choice && (startsSmall(settings, evidence.problem) || evidence.problem.data.labelled)
    ? distill(store, validator, choice, search, given)
    : searchBelow(store, search, fitIndex, given));
  const shrunk = await describeShrunk(search, smaller ?? { ...confirmation, candidate: given }, given.steps[0]);
  return shownShrunk(shrunk, evidence.problem.data);
}
