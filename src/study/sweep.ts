import * as v from "valibot";
import { parametersOf } from "../fit/architecture.ts";
import type { ToleranceOptions } from "../judge/criterion.ts";
import { type FitIdentity, noiseLevel } from "../judge/fit.ts";
import type { Workload } from "../judge/workload.ts";
import { type Activation, activationName } from "../model/activation.ts";
import { checkLimit } from "../model/limits.ts";
import { setOf, whole } from "../model/schema.ts";
import { sum } from "../model/statistics.ts";
import { ARITHMETIC_UNITS } from "../model/units.ts";
import { isTable } from "../target/problem.ts";
import { costOf } from "./cost.ts";

/** Which networks a study fits: every combination of these. */
export interface SweepOptions {
  /** Numbers of hidden layers; 1 and 2 by default. */
  readonly depths?: readonly number[];
  /** Units per hidden layer, in every combination across the layers. The default suits the depth and the data. */
  readonly widths?: readonly number[];
  /** By default tanh, sigmoid and relu, or for `float32` rational and relu. */
  readonly activations?: readonly Activation[];
  /** How many random starts each network gets; 3 by default, or fewer for a large table. */
  readonly seeds?: number;
  /** The first of those seeds, which also draws the noise and the folds; 0 by default. */
  readonly seed?: number;
  /** Levels of Gaussian noise, as fractions of the target's deviation; only 0 by default. */
  readonly noise?: readonly number[];
}

export const SWEEP_OPTIONS = {
  depths: v.optional(setOf(v.pipe(whole(0), v.maxValue(1000, "must be at most 1000"))), [1, 2]),
  widths: v.optional(setOf(whole(1))),
  activations: v.optional(setOf(activationName)),
  seeds: v.optional(whole(1)),
  seed: v.optional(whole(0), 0),
  noise: v.optional(setOf(noiseLevel), [0]),
};

/** `SweepOptions` with the defaults filled in; `widths` stays undefined for the default ones. */
export type Sweep = Required<Omit<SweepOptions, "widths">> & Pick<SweepOptions, "widths">;

export function defaultActivations({ float32 }: ToleranceOptions): Activation[] {
  return float32 ? [...ARITHMETIC_UNITS] : ["tanh", "sigmoid", "relu"];
}

/** By depth, and for any other. */
const WIDTHS = [
  [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16],
  [1, 2, 3, 4, 6],
];
const DEEP_WIDTHS = [2, 4];
const SEEDS = 3;
/** A table's default sweep has these shapes, and then as many more seeds and other shapes as this much work allows. */
const FIRST_SHAPES = [[1], [2], [3], [4], [6], [2, 2], [3, 3], [4, 4]];
const TABLE_WORK = 5e9;

type Planned = Sweep & { readonly grow?: boolean };

/** Whether a table's sweep is only the first round, after which networks are made wider. */
export function goesInRounds({ grow, widths }: Omit<Planned, "seeds">, { problem, metric }: Workload): boolean {
  return Boolean(grow) && !widths && isTable(problem) && metric === "nrmse";
}

function workOf(hidden: number[], { activations }: Omit<Planned, "seeds">, workload: Workload): number {
  return activations.length * costOf({ hidden }, workload);
}

export function defaultSeeds(sweep: Omit<Planned, "seeds">, workload: Workload): number {
  const affordable = Math.floor(TABLE_WORK / sum(FIRST_SHAPES.map((hidden) => workOf(hidden, sweep, workload))));
  return isTable(workload.problem) ? Math.max(1, Math.min(SEEDS, affordable)) : SEEDS;
}

export function widthsAt(depth: number, sweep: Pick<Sweep, "widths">): readonly number[] {
  return sweep.widths ?? WIDTHS[depth - 1] ?? DEEP_WIDTHS;
}

function combinations(widths: readonly number[], depth: number): number[][] {
  return depth === 0
    ? [[]]
    : combinations(widths, depth - 1).flatMap((start) => widths.map((width) => [...start, width]));
}

/** `held` says which shapes an earlier revision's sweep had, if it is to be repeated. */
function hiddenShapes(sweep: Planned, workload: Workload, held?: (hidden: number[]) => boolean): number[][] {
  const { data } = workload.problem;
  const isFirstRound = goesInRounds(sweep, workload);
  const depths = isFirstRound ? [...new Set([0, ...sweep.depths])] : sweep.depths;
  const all = depths.flatMap((depth) => combinations(widthsAt(depth, sweep), depth));
  if (sweep.widths || !isTable(workload.problem)) return all;
  if (held) return all.filter(held);
  const isFirst = (hidden: number[]): boolean =>
    !WIDTHS[hidden.length - 1] || FIRST_SHAPES.some((first) => String(first) === String(hidden));
  let work = 0;
  const taken = all
    // A member has at most half as many effective parameters as values. With many inputs, most others are idle.
    .filter(
      (hidden) => parametersOf(hidden, data) <= data.y.data.length * (isFirstRound && isFirst(hidden) ? 2 : 1 / 2),
    )
    .sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)) || parametersOf(a, data) - parametersOf(b, data))
    .filter(
      (hidden) =>
        (work += sweep.seeds * workOf(hidden, sweep, workload)) <= TABLE_WORK || isFirst(hidden) || !sweep.grow,
    );
  return taken.length > 0 ? all.filter((hidden) => taken.includes(hidden)) : all.slice(0, 1);
}

/** Every fit of a sweep, in the order of its results. */
export function planSweep(sweep: Planned, workload: Workload, held?: (hidden: number[]) => boolean): FitIdentity[] {
  const { problem } = workload;
  const shapeCount = sum(sweep.depths.map((depth) => Math.round(Math.pow(widthsAt(depth, sweep).length, depth))));
  const count = shapeCount * sweep.activations.length * sweep.seeds * sweep.noise.length;
  checkLimit(
    "fits",
    count,
    "fits in a sweep",
    "Every combination of widths is tried, so use fewer --widths or --depths.",
  );
  const shapes = hiddenShapes(sweep, workload, held);
  for (const hidden of shapes) {
    checkLimit(
      "matrixOrder",
      parametersOf(hidden, problem.data),
      "parameters in a study's network",
      "Use smaller --widths or --depths.",
    );
  }
  const seeds = Array.from({ length: sweep.seeds }, (_, k) => sweep.seed + k);
  // Without hidden layers there is nothing for the activations to tell apart.
  const activationsOf = (hidden: number[]): readonly Activation[] =>
    hidden.length > 0 ? sweep.activations : ["identity"];
  const seedsOf = (hidden: number[]): number[] => (sweep.depths.includes(hidden.length) ? seeds : seeds.slice(0, 1));
  return sweep.noise.flatMap((noise) =>
    shapes.flatMap((hidden) =>
      activationsOf(hidden).flatMap((activation) =>
        seedsOf(hidden).map((seed) => ({ hidden, activation, seed, noise })),
      ),
    ),
  );
}
