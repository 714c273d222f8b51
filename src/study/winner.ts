// Choosing a study's winner: the member with the lowest index that its judge confirms. While there is none, networks are grown.

import type { Verdict } from "../judge/judge.ts";
import { judgeOf } from "../judge/judge-of.ts";
import { closestOfEachKind, type Growth, growUntilMet } from "../search/growth.ts";
import { obstacleFor } from "../search/obstacle.ts";
import type { Search } from "../search/search.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { atNoise, byError, byIndex, membersAt } from "./ranking.ts";
import { isGrown, type StudySettings } from "./result.ts";
import { addRound } from "./rounds.ts";
import type { ClassRule } from "./tolerance.ts";

export interface Winner {
  readonly fitIndex: number;
  readonly verdict: Verdict;
}

export interface Decision {
  readonly winner: Winner | null;
  readonly growth?: Growth;
}

/** Members that are put to the check in one search for a winner. */
const MOST_CHECKS = 20;

/** Each network is checked once. What tells against one may put others out of the class too. */
export async function confirmedMember(
  store: FitStore,
  { tolerance, validator, noBetterThanMean }: ClassRule,
  noise: number,
): Promise<Winner | null> {
  const { fits, verdicts } = store;
  const { margin } = judgeOf(store.evidence.workload, noise);
  // By folds, a fit that was not grown must have been put to them already.
  const mayWin = (k: number): boolean =>
    verdicts.get(k)?.holds !== false && (!validator || isGrown(fits[k]) || !!validator.of(k));
  for (let checks = 0; !noBetterThanMean; checks++) {
    await store.remeasure();
    const open = byIndex(fits, membersAt(fits, noise)).filter(mayWin);
    // In a large sweep, very many members lie too near the tolerance to pass.
    const isSafe = (k: number): boolean =>
      2 * verdicts.size < MOST_CHECKS || verdicts.has(k) || fits[k].classError! <= margin * tolerance;
    const fitIndex = open.find(isSafe) ?? open.at(0);
    if (fitIndex !== undefined && verdicts.has(fitIndex)) return { fitIndex, verdict: verdicts.get(fitIndex)! };
    if (fitIndex === undefined || checks === MOST_CHECKS) break;
    const [{ network }] = await store.loadNetworks([fitIndex]);
    const refits = isGrown(fits[fitIndex]) ? undefined : validator?.of(fitIndex)?.refits;
    verdicts.set(fitIndex, await store.evidence.confirm({ network, tolerance, noise, refits }));
  }
  return null;
}

/** A sweep that the user spelled out is an experiment, from which nothing is grown. */
export async function findWinner(
  store: FitStore,
  rule: ClassRule,
  search: Search,
  settings: StudySettings,
  options: StudyOptions,
): Promise<Decision> {
  const { fits, evidence, run } = store;
  const { tolerance, noise } = search.goal;
  const winner = await confirmedMember(store, rule, noise);
  if (winner || rule.noBetterThanMean) return { winner };
  const places = [
    ...new Set([...byError(fits, atNoise(fits, noise)).slice(0, 1), ...closestOfEachKind(fits, atNoise(fits, noise))]),
  ];
  const starts = (await store.loadNetworks(places)).map(({ network }) => network);
  if (!settings.grow) {
    const obstacle = starts[0] && (await obstacleFor(starts[0], evidence, tolerance));
    return { winner, ...(obstacle && { growth: { ...obstacle, rounds: 0 } }) };
  }
  return growUntilMet(search, starts, settings.activations, async (grown) => {
    const outcomes = await Promise.all(grown.map((refit) => run.pool.run("grownFit", { refit, noise })));
    const added = await addRound(store, options, outcomes, (k) => {
      const { round, parent } = grown[k];
      if (parent === null) return { round, parent, move: "restart" };
      const isWider = outcomes[k].measures.parameters > fits[places[parent]].parameters;
      return { round, parent: places[parent], move: isWider ? "grow" : "refit" };
    });
    places.push(...added);
    store.judge(tolerance);
    return confirmedMember(store, rule, noise);
  });
}
