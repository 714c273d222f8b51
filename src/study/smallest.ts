// The search below a study's class.

import { judgeOf } from "../judge/judge-of.ts";
import type { Teachers } from "../judge/workload.ts";
import type { Network } from "../model/network.ts";
import { candidateOf } from "../search/goal.ts";
import { closestOfEachKind } from "../search/growth.ts";
import { type Search, searchTaught } from "../search/search.ts";
import { describeShrunk, type Shrunk } from "../search/shrunk.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byIndex, distinct, membersAt } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import type { Winner } from "./winner.ts";

const STARTS = { simplest: 6, closest: 2 };
/**
 * With many rows a class is so tight that nothing small is in it. Unless the user set the tolerance, the smallest network's
 * loss may also be this many times that of the class's mean, if that loses at most this share of what the mean explains.
 */
const SLACK = { loss: 1.25, explained: 0.02 };

/** The winner, the next simplest members, and the closest fits, which are often deeper or wider. */
export async function startsOf(store: FitStore, { fitIndex }: Winner, isTaught: boolean): Promise<Network[]> {
  const { fits } = store;
  const { noise } = fits[fitIndex];
  const shapes = distinct(fits, membersAt(fits, noise));
  const places = isTaught
    ? closestOfEachKind(fits, atNoise(fits, noise)).slice(0, STARTS.closest)
    : [...byIndex(fits, shapes).slice(0, STARTS.simplest), ...shapes.slice(0, STARTS.closest)];
  return (await store.loadNetworks([...new Set([fitIndex, ...places])])).map(({ network }) => network);
}

export async function shrinkClass(
  store: FitStore,
  winner: Winner,
  base: Search,
  settings: StudySettings,
  teachers?: Teachers,
): Promise<Shrunk> {
  const { scoring } = judgeOf(base.evidence.workload, base.goal.noise);
  const loss = !settings.tolerance && teachers?.loss;
  const slack = loss ? scoring.errorOf(Math.min(SLACK.loss * loss, loss + SLACK.explained * Math.max(0, 1 - loss))) : 0;
  const search = { ...base, goal: { ...base.goal, tolerance: Math.max(base.goal.tolerance, slack) } };
  const starts = await startsOf(store, winner, teachers !== undefined);
  const given = candidateOf(starts[0], search.goal, "start", store.fits[winner.fitIndex].classError!);
  const smaller = await searchTaught(search, teachers, starts, given);
  return describeShrunk(search, smaller ?? { ...winner.verdict, steps: given.steps }, given.steps[0]);
}
