import { tableEstimate } from "../fit/estimate.ts";
import { DISTILL, TABLES } from "../fit/tuning.ts";
import { DEFAULT_TOLERANCE } from "../fit/verdict.ts";
import { lowest } from "../model/statistics.ts";
import type { PoolOptions } from "../pool/pool.ts";
import { candidateOf, type Goal } from "../shrink/goal.ts";
import { describeShrunk, searchSmaller, type Shrunk } from "../shrink/search.ts";
import type { Problem } from "../target/problem.ts";
import { distill } from "./distill.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, byIndex, distinct, membersAt } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { startsSmall } from "./sweep.ts";
import type { Validator } from "./validation.ts";
import type { Winner } from "./winner.ts";

const SIMPLEST_STARTS = 6;
const CLOSEST_STARTS = 2;
const START_MARGIN = 1.01;

/**
 * The search counts every nonzero parameter, which is stricter than the class's rule. Its limit is raised, if need be,
 * until some fit can start it; the folds still have the last word.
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

function withSlack(tolerance: number): number {
  const { error, explained } = TABLES.slackToShrink;
  const squared = tolerance * tolerance;
  return Math.min(error * tolerance, Math.sqrt(squared + explained * Math.max(0, 1 - squared)));
}

/** Shrinks the winner, the next simplest members, and the closest ones, which are often deeper or wider. */
export async function shrinkClass(
  store: FitStore,
  { fitIndex, confirmation }: Winner,
  goal: Goal,
  settings: StudySettings,
  validator: Validator | undefined,
  options: PoolOptions,
): Promise<Shrunk> {
  const { fits, evidence, run } = store;
  const { criterion } = goal;
  const shapes = distinct(fits, membersAt(fits, goal.noise));
  const { limit, places } = validator
    ? prunable(fits, evidence.problem, goal)
    : {
        limit: criterion.tolerance,
        places: [...byIndex(fits, shapes).slice(0, SIMPLEST_STARTS), ...shapes.slice(0, CLOSEST_STARTS)],
      };
  const starts = (await store.loadNetworks([...new Set([fitIndex, ...places])])).map(({ network }) => network);
  const isDerived = validator && !settings.tolerance && criterion.tolerance > DEFAULT_TOLERANCE;
  const heldOutLimit = isDerived ? withSlack(criterion.tolerance) : criterion.tolerance;
  const search = {
    pool: run.pool,
    evidence,
    goal: { ...goal, criterion: { ...criterion, tolerance: limit, heldOutLimit } },
    effort: settings.effort ?? 1,
    onProgress: options.onProgress,
  };
  const given = { ...confirmation, candidate: candidateOf(starts[0], goal, "start", fits[fitIndex].classError!) };
  const smaller = await (validator && startsSmall(settings, evidence.problem)
    ? distill(store, validator, { ...search, effort: search.effort * DISTILL.effort }, given.candidate, options)
    : searchSmaller(search, starts, given.candidate, true));
  return describeShrunk({ ...search, goal }, smaller ?? given, given.candidate.steps[0]);
}
