// Rounds of growth. Each grows a fixed number of networks from the closest so far, and says when to stop, and why.

import { judgedNrmse } from "../fit/error.ts";
import { classErrorOf } from "../judge/judge-of.ts";
import type { Activation } from "../model/activation.ts";
import { hiddenWidths, type Network } from "../model/network.ts";
import { lowest } from "../model/statistics.ts";
import { type Obstacle, obstacleFor } from "./obstacle.ts";
import type { Refit } from "./refitter.ts";
import type { Search } from "./search.ts";

const LINEAGES = 4;
/** Each one's work in the first round, which doubles up to the most. With several inputs it is four times as much. */
const WORK = { first: 4e8, most: 6e9, rounds: 7 };
/** A kind of network is grown further while its error is within this many times the lowest. */
const KEEPING_UP = 10;
/** Growth has stalled when two rounds leave more than this share of the error. */
const STALLED_SHARE = 0.9;

/** What is needed of a fit to choose it as a parent. */
interface Parent {
  readonly hidden: readonly number[];
  readonly activation: Activation;
  readonly classError: number | null;
  readonly nrmse: number | null;
}

/** What growing did. */
export interface Growth extends Partial<Omit<Obstacle, "ending">> {
  readonly ending: "met" | "budget" | "stalled" | Obstacle["ending"];
  readonly rounds: number;
  /** If it failed: the errors of the fit that came closest. */
  readonly closest?: { readonly classError: number; readonly nrmse: number };
}

export interface Grown extends Refit {
  /** From 1. */
  readonly round: number;
  /** The place of the network that it began as, among the starts and then those that were grown; null if it began afresh. */
  readonly parent: number | null;
}

/** A sigmoid is a tanh in other units. */
export function kindOf({ hidden, activation }: Pick<Parent, "hidden" | "activation">): string {
  return `${hidden.length} ${activation === "sigmoid" ? "tanh" : activation}`;
}

/** How far a fit has to go. A largest error alone shows no progress until the last peak falls, so the NRMSE counts too. */
function distanceOf({ classError, nrmse }: Parent): number {
  return Math.sqrt((classError ?? Infinity) * nrmse!);
}

/** The places of the closest fit of each kind, closest first. */
export function closestOfEachKind(fits: readonly Parent[], among: readonly number[] = [...fits.keys()]): number[] {
  const ranked = among.filter((k) => distanceOf(fits[k]) < Infinity && fits[k].hidden.length > 0);
  ranked.sort((a, b) => distanceOf(fits[a]) - distanceOf(fits[b]));
  return Array.from(Map.groupBy(ranked, (k) => kindOf(fits[k])).values(), ([first]) => first);
}

/** The first round grows the two closest kinds, and new networks. Later ones go on with each kind that keeps up. */
function parentsFor(round: number, fits: readonly Parent[]): (number | null)[] {
  const closest = closestOfEachKind(fits);
  const keeping = closest.filter((k) => distanceOf(fits[k]) <= KEEPING_UP * distanceOf(fits[closest[0]]));
  return Array.from(
    { length: LINEAGES },
    (_, k) => (round > 0 ? keeping[k % keeping.length] : closest.slice(0, 2)[k]) ?? null,
  );
}

/** Grows networks until `accept` finds a winner among them, something is found that none can follow, or the budget ends. */
export async function growUntilMet<Winner>(
  { pool, goal, evidence, effort, onProgress }: Search,
  starts: readonly Network[],
  activations: readonly Activation[],
  accept: (grown: readonly Grown[]) => Promise<Winner | null>,
): Promise<{ winner: Winner | null; growth: Growth }> {
  const networks = [...starts];
  // The lowest distance before the first round, and after each.
  const distances: number[] = [];
  for (let round = 0, { features } = evidence; ; round++) {
    onProgress?.({ stage: "grow", done: round, total: WORK.rounds });
    const fits = networks.map((network) => ({
      hidden: hiddenWidths(network),
      activation: network.layers[0].activation,
      classError: classErrorOf(network, evidence.workload, goal.noise),
      nrmse: judgedNrmse(network, evidence.problem),
    }));
    const closest = closestOfEachKind(fits).at(0);
    // A new feature raises the errors, which is no sign of a stall.
    if (evidence.features > features) distances.length = 0;
    features = evidence.features;
    distances.push(closest === undefined ? Infinity : distanceOf(fits[closest]));
    const gain = Math.min(...distances.slice(-2)) / distances.at(-3)!;
    const obstacle = closest === undefined ? null : await obstacleFor(networks[closest], evidence, goal.tolerance);
    const hasStalled = distances.length > 3 && !(gain < STALLED_SHARE);
    if (obstacle || hasStalled || round === WORK.rounds) {
      const { classError: least = Infinity, nrmse = Infinity } = lowest(fits, (fit) => fit.classError) ?? {};
      // An estimate that is within the tolerance was overruled by a check.
      const classError = least > goal.tolerance ? least : evidence.nearestMiss;
      // Four times the work should do, if each doubling gains what the last two rounds did.
      const ending = !hasStalled && classError * gain * gain <= goal.tolerance ? "budget" : "stalled";
      return {
        winner: null,
        growth: {
          ...(obstacle ?? { ending }),
          rounds: round,
          ...(classError < Infinity && { closest: { classError, nrmse } }),
        },
      };
    }
    const budget =
      Math.min(WORK.most, WORK.first * (1 << round)) * effort * (evidence.problem.data.x.columns > 1 ? 4 : 1);
    const parents = parentsFor(round, fits);
    const results = await Promise.all(
      parents.map((parent, k) => {
        const place = k - parents.indexOf(null);
        const fresh = {
          hidden: [2 + (place >> 1), ...(place % 2 ? [2] : [])],
          activation: activations[(place >> 1) % activations.length],
        };
        return pool.run("grow", {
          goal,
          budget,
          name: `${round} ${k}`,
          start: parent === null ? fresh : networks[parent],
        });
      }),
    );
    evidence.add(results.map(({ found }) => found));
    networks.push(...results.map(({ network }) => network));
    const winner = await accept(results.map((refit, k) => ({ ...refit, round: round + 1, parent: parents[k] })));
    if (winner) return { winner, growth: { ending: "met", rounds: round + 1 } };
  }
}
