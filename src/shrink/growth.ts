// Rounds of growth. Each proposes a fixed number of lineages from the errors so far, and says when to stop, and why.

import { rowErrors, rowGaps } from "../fit/error.ts";
import type { Evidence } from "../fit/evidence.ts";
import { GROWTH } from "../fit/tuning.ts";
import type { Activation } from "../model/activation.ts";
import type { Progress } from "../model/job.ts";
import { pickRows, rowOf } from "../model/matrix.ts";
import { inputCount, type Network } from "../model/network.ts";
import { largestMagnitude, lowest } from "../model/statistics.ts";
import { encodedDomain, userPoints } from "../target/points.ts";
import { jumpsNear, suspectedPole } from "../target/poles.ts";
import type { Sampler } from "../target/problem.ts";
import type { Goal } from "./goal.ts";

/** What is needed of a fit to choose it as a parent. */
export interface Parent {
  readonly hidden: readonly number[];
  readonly activation: Activation;
  readonly classError: number | null;
  readonly nrmse: number | null;
}

/** A network to grow: one of the fits so far, by its place among them, or a new one of this shape. */
export interface Lineage {
  readonly parent: number | null;
  readonly hidden: number[];
  readonly activation: Activation;
}

export const GROWTH_ENDINGS = ["met", "budget", "stalled", "jump", "pole"] as const;

/** Why growth ended. A jump or a pole has its place, in the user's units; a jump has its size by the metric. */
export interface GrowthEnding {
  readonly ending: (typeof GROWTH_ENDINGS)[number];
  readonly place?: number[];
  readonly jump?: number;
}

/** How far a fit has to go. A largest error alone shows no progress until the last peak falls, so the NRMSE counts too. */
function distanceOf({ classError, nrmse }: Parent): number {
  return Math.sqrt(classError! * nrmse!);
}

/** The closest fit of each activation and depth, closest first. A sigmoid is a tanh in other units. */
function closestOfEachKind(fits: readonly Parent[], among: readonly number[]): number[] {
  const kinds = new Map<string, number>();
  const ranked = among.filter((k) => fits[k].classError !== null && fits[k].hidden.length > 0);
  for (const k of ranked.sort((a, b) => distanceOf(fits[a]) - distanceOf(fits[b]))) {
    const kind = `${fits[k].activation.replace("sigmoid", "tanh")} ${fits[k].hidden.length}`;
    if (!kinds.has(kind)) kinds.set(kind, k);
  }
  return [...kinds.values()];
}

/**
 * The first round grows the two closest kinds of fit, and two new networks of one and two layers. Later rounds go on with
 * the closest of the last round, and with the closest of each other kind while that keeps up.
 */
function proposeGrowth(
  fits: readonly Parent[],
  among: readonly number[],
  round: number,
  activations: readonly Activation[],
): Lineage[] {
  const from = (parent: number): Lineage => ({
    parent,
    hidden: [...fits[parent].hidden],
    activation: fits[parent].activation,
  });
  const closest = closestOfEachKind(fits, among);
  if (round === 0 || closest.length === 0) {
    const fresh = [[2], [2, 2], [3], [3, 2]].map((hidden, k) => ({
      parent: null,
      hidden,
      activation: activations[(k >> 1) % activations.length],
    }));
    return [...closest.slice(0, 2).map(from), ...fresh].slice(0, GROWTH.lineages);
  }
  const keeping = closest.filter((k) => distanceOf(fits[k]) <= GROWTH.keepingUp * distanceOf(fits[closest[0]]));
  return Array.from({ length: GROWTH.lineages }, (_, k) => from(keeping[k % keeping.length]));
}

/** Each lineage's work in a round; undefined once the budget has ended. */
function roundWork(round: number, inputs: number, effort: number): number | undefined {
  const work = GROWTH.roundWork.at(round);
  return work && work * effort * (inputs > 1 ? GROWTH.severalInputs : 1);
}

/** `errors` are the lowest distances before the first round, and after each. */
function hasStalled(errors: readonly number[]): boolean {
  return errors.length > 3 && !(Math.min(...errors.slice(-2)) < GROWTH.stalledShare * errors.at(-3)!);
}

/** Whether four times the work should do, if each doubling gains what the last two rounds did. */
function isInReach(errors: readonly number[], closest: Parent | undefined, { criterion }: Goal): boolean {
  const gain = errors.at(-1)! / errors.at(-3)!;
  return (closest?.classError ?? Infinity) * gain * gain <= criterion.tolerance;
}

/** What no network can follow, near the place where this one is worst; null if nothing is found. */
export async function obstacleFor(
  network: Network,
  { problem, sampler }: Evidence,
  { criterion }: Goal,
): Promise<GrowthEnding | null> {
  const { reserve, holdout, fittedTo, encoding } = problem;
  if (!sampler || !reserve || !holdout) return null;
  const box = encodedDomain(fittedTo.domain, encoding);
  const evaluate: Sampler = (x) => sampler(userPoints(x, fittedTo.domain, encoding));
  const place = (point: ArrayLike<number>): number[] =>
    Array.from(
      userPoints({ rows: 1, columns: inputCount(network), data: Float64Array.from(point) }, fittedTo.domain, encoding)
        .data,
    );
  const pole = await suspectedPole(evaluate, { x: reserve.x, y: await evaluate(reserve.x) }, box);
  if (pole) return { ending: "pole", place: place(pole) };
  // A jump costs an NRMSE nothing if a unit is steep enough.
  if (criterion.metric === "nrmse") return null;
  const errors = rowErrors(network, reserve, encoding, criterion.metric);
  const worst = Array.from(rowOf(reserve.x, Math.max(0, errors.indexOf(largestMagnitude(errors)))));
  for (const { x, y } of await jumpsNear(evaluate, worst, box)) {
    const [one, other] = [pickRows(y, [0]), pickRows(y, [1])];
    const relative = criterion.metric === "relative";
    const jump = Math.min(rowGaps(one, other, relative)[0], rowGaps(other, one, relative)[0]);
    if (jump > 2 * criterion.tolerance)
      return { ending: jump < Infinity ? "jump" : "pole", place: place(rowOf(x, 0)), ...(jump < Infinity && { jump }) };
  }
  return null;
}

/** The fits that a job has so far, and what it does with new ones. */
export interface Population<Winner> {
  readonly fits: readonly Parent[];
  /** The places of those that may be grown. */
  parents(): number[];
  network(fitIndex: number): Promise<Network>;
  grow(lineages: readonly Lineage[], round: number, work: number): Promise<void>;
  /** A network that is within the tolerance, and confirmed. */
  winner(): Promise<Winner | null>;
}

export interface GrowthPlan {
  readonly goal: Goal;
  readonly evidence: Evidence;
  readonly activations: readonly Activation[];
  readonly effort: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** What growing did. */
export interface Growth extends GrowthEnding {
  readonly rounds: number;
  /** If it failed: the errors of the fit with the lowest class error. */
  readonly closest?: { readonly classError: number; readonly nrmse: number };
}

/** Grows networks until one wins, something is found that none can follow, or the budget ends. */
export async function growUntilMet<Winner>(
  population: Population<Winner>,
  { goal, evidence, activations, effort, onProgress }: GrowthPlan,
): Promise<{ winner: Winner | null; growth: Growth }> {
  const { fits } = population;
  const errors: number[] = [];
  let features = evidence.features;
  for (let round = 0; ; round++) {
    onProgress?.({ stage: "grow", done: round, total: GROWTH.roundWork.length });
    const parents = population.parents();
    const [closest] = closestOfEachKind(fits, parents);
    // A new feature raises the errors, which is no sign of a stall.
    if (evidence.features > features) errors.length = 0;
    features = evidence.features;
    errors.push(closest === undefined ? Infinity : distanceOf(fits[closest]));
    const work = roundWork(round, evidence.problem.fittedTo.inputs.length, effort);
    const obstacle =
      closest === undefined ? null : await obstacleFor(await population.network(closest), evidence, goal);
    if (obstacle || hasStalled(errors) || !work) {
      const ending = obstacle ?? { ending: !work && isInReach(errors, fits[closest], goal) ? "budget" : "stalled" };
      const { classError, nrmse } = fits[lowest(parents, (k) => fits[k].classError ?? Infinity)!];
      return {
        winner: null,
        growth: { ...ending, rounds: round, ...(classError !== null && { closest: { classError, nrmse: nrmse! } }) },
      };
    }
    await population.grow(proposeGrowth(fits, parents, round, activations), round, work);
    const winner = await population.winner();
    if (winner) return { winner, growth: { ending: "met", rounds: round + 1 } };
  }
}
