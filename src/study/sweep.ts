import * as v from "valibot";
import { parametersOf } from "../fit/architecture.ts";
import { metricOf, type ToleranceOptions, validationOf } from "../fit/criterion.ts";
import { TABLES } from "../fit/tuning.ts";
import { type FitIdentity, noiseLevel } from "../fit/verdict.ts";
import { type Activation, activationName } from "../model/activation.ts";
import { checkLimit } from "../model/limits.ts";
import { setOf, whole } from "../model/schema.ts";
import { sum } from "../model/statistics.ts";
import { ARITHMETIC_UNITS } from "../model/units.ts";
import { isTable, type Problem } from "../target/problem.ts";

/** Which networks a study fits: every combination of these. */
export interface SweepOptions {
  /** Numbers of hidden layers; 1 and 2 by default. */
  readonly depths?: readonly number[];
  /** Units per hidden layer, in every combination across the layers. The default suits the depth and the data. */
  readonly widths?: readonly number[];
  /** By default tanh, sigmoid and relu, or for `float32` rational and relu. */
  readonly activations?: readonly Activation[];
  /** How many random starts each network gets; 3 by default, or 1 for a large table. */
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

const SHALLOW_WIDTHS = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16];
const TWO_LAYER_WIDTHS = [1, 2, 3, 4, 6];
const DEEP_WIDTHS = [2, 4];
const FIRST_SHAPES = [[1], [2], [3], [4], [6], [2, 2], [3, 3], [4, 4]];

/** Each fit of a long table takes long, so by default it gets fewer of them. */
const LONG_TABLE = 20_000;
const VERY_LONG_TABLE = 200_000;
const FEW_WIDTHS = [
  [2, 4, 8, 16],
  [3, 6],
];

function tableRows(problem: Problem): number {
  return isTable(problem) ? problem.data.x.rows : 0;
}

type Planned = Sweep & ToleranceOptions & { readonly grow?: boolean };

/** Whether a table's sweep is only the first round, after which networks are made wider. */
export function goesInRounds(sweep: Omit<Planned, "seeds">, problem: Problem): boolean {
  return Boolean(sweep.grow) && !sweep.widths && validationOf(problem, metricOf(sweep)) === "folds";
}

/** Whether that round has only a few shapes, as all of them would cost too much. */
export function startsSmall(sweep: Omit<Planned, "seeds">, problem: Problem): boolean {
  const { x, labelled = false } = problem.data;
  return goesInRounds(sweep, problem) && (labelled || x.data.length > TABLES.mostForWholeSweep);
}

export function defaultSeeds(sweep: Omit<Planned, "seeds">, problem: Problem): number {
  const isShort = problem.data.x.columns * problem.data.x.data.length <= TABLES.mostForWholeSweep * 5;
  return tableRows(problem) > LONG_TABLE || (startsSmall(sweep, problem) && !isShort) ? 1 : 3;
}

/** `rows` is 0 unless the target is a table. */
export function widthsAt(depth: number, sweep: Pick<Sweep, "widths">, rows: number): readonly number[] {
  const byDepth = rows > VERY_LONG_TABLE ? FEW_WIDTHS : [SHALLOW_WIDTHS, TWO_LAYER_WIDTHS];
  return sweep.widths ?? byDepth[depth - 1] ?? DEEP_WIDTHS;
}

function combinations(widths: readonly number[], depth: number): number[][] {
  return depth === 0
    ? [[]]
    : combinations(widths, depth - 1).flatMap((start) => widths.map((width) => [...start, width]));
}

function hiddenShapes(sweep: Planned, problem: Problem): number[][] {
  const depths = goesInRounds(sweep, problem) ? [...new Set([0, ...sweep.depths])] : sweep.depths;
  const shapes = depths.flatMap((depth) =>
    startsSmall(sweep, problem) && (depth === 1 || depth === 2)
      ? FIRST_SHAPES.filter(({ length }) => length === depth)
      : combinations(widthsAt(depth, sweep, tableRows(problem)), depth),
  );
  if (sweep.widths || !isTable(problem)) return shapes;
  // A member has at most half as many effective parameters as values. With many inputs, most others are idle.
  const most = problem.data.y.data.length * (startsSmall(sweep, problem) ? 2 : 0.5);
  const small = shapes.filter((hidden) => parametersOf(hidden, problem.data) <= most);
  return small.length > 0 ? small : shapes.slice(0, 1);
}

/** Every fit of a sweep, in the order of its results. */
export function planSweep(sweep: Planned, problem: Problem): FitIdentity[] {
  const shapeCount = sum(
    sweep.depths.map((depth) => Math.round(Math.pow(widthsAt(depth, sweep, tableRows(problem)).length, depth))),
  );
  const count = shapeCount * sweep.activations.length * sweep.seeds * sweep.noise.length;
  checkLimit(
    "fits",
    count,
    "fits in a sweep",
    "Every combination of widths is tried, so use fewer --widths or --depths.",
  );
  const shapes = hiddenShapes(sweep, problem);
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
