import * as v from "valibot";
import { flatten, freeCount, type Network, parameterCount } from "../model/network.ts";
import { foldScaling } from "../model/scaling.ts";
import { positive } from "../model/schema.ts";
import { norm, sum } from "../model/statistics.ts";
import { timeOf } from "../model/units.ts";

export interface EffortOptions {
  /** Seek the fewest parameters in dense layers, instead of the fewest nonzero ones. */
  readonly dense?: boolean;
  /** Multiplies the work of the search; 1 by default. */
  readonly effort?: number;
}

export const EFFORT_OPTIONS = {
  dense: v.optional(v.boolean()),
  effort: v.optional(v.pipe(positive, v.maxValue(10_000, "must be at most 10000"))),
};

/** What a smaller network must achieve, and how its size is counted. */
export interface Goal {
  readonly tolerance: number;
  /** Among equal sizes, float32 code prefers the quicker units. */
  readonly float32?: boolean;
  readonly dense: boolean;
  /** The noise level of the training data. */
  readonly noise: number;
  /** Whether each step keeps its network. */
  readonly snapshots?: boolean;
}

/** One move of the search, and where it led. */
export interface ShrinkStep {
  readonly move: "start" | "restart" | "grow" | "remove units" | "drop layer" | "remove weights";
  readonly nonzero: number;
  readonly parameters: number;
  readonly classError: number;
  /** Only with the `snapshots` option. */
  readonly network?: Network;
}

/** A network within the tolerance, with the moves that led to it. */
export interface Candidate {
  readonly network: Network;
  readonly size: number;
  /** For float32, about how long its units take. Otherwise 0. */
  readonly time: number;
  readonly steps: readonly ShrinkStep[];
}

/** A layer whose biases are all 0 needs none. */
export function withoutZeroBiases(network: Network): Network {
  return {
    ...network,
    layers: network.layers.map((layer) =>
      layer.biases?.some((bias) => bias !== 0) ? layer : { ...layer, biases: null },
    ),
  };
}

export function candidateOf(
  network: Network,
  goal: Goal,
  move: ShrinkStep["move"],
  classError: number,
  earlier: readonly ShrinkStep[] = [],
): Candidate {
  const folded = foldScaling(network);
  const step = {
    move,
    nonzero: freeCount(folded),
    parameters: parameterCount(withoutZeroBiases(folded)),
    classError,
    ...(goal.snapshots && { network }),
  };
  const time = goal.float32
    ? sum(network.layers.map(({ weights, activation }) => weights.length * timeOf(activation)))
    : 0;
  return { network, size: goal.dense ? step.parameters : step.nonzero, time, steps: [...earlier, step] };
}

/** Smaller first, and among equal sizes the quicker, and then the one with smaller weights. */
export function bySize(a: Candidate, b: Candidate): number {
  return a.size - b.size || a.time - b.time || norm(flatten(a.network)) - norm(flatten(b.network));
}

/** The archive of a search: the best of each size, smallest first. */
export function bestOfEachSize(candidates: readonly Candidate[]): Candidate[] {
  return candidates.toSorted(bySize).filter((candidate, k, all) => candidate.size !== all[k - 1]?.size);
}
