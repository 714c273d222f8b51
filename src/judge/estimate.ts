// What the estimate of a fit's error on new rows rests on: how much a table tells, and how many parameters it sets.

import { lossOf } from "../engine/passes.ts";
import { truthOf } from "../fit/error.ts";
import type { Recipe } from "../fit/recipe.ts";
import { PRIOR_DEVIATION } from "../fit/train.ts";
import type { Dataset } from "../model/dataset.ts";
import { flatten, type Network } from "../model/network.ts";
import { norm, sum } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import type { Folds } from "./folds.ts";

export interface Information {
  /** How many independent values the table has. */
  readonly values: number;
  /** The share of the variance that lies between replicates, which no fit can follow. */
  readonly scatter: number;
}

export function informationIn({ data, encoding }: Problem, { rows, setOf }: Folds): Information {
  const { y, deviations } = truthOf(data, encoding);
  const weights = Float64Array.from(rows, (row) => data.weights?.data[row] ?? 1);
  const totals = new Float64Array(new Set(setOf).size);
  setOf.forEach((set, place) => (totals[set] += weights[place]));
  const squares = deviations.map((deviation, k) => {
    const values = Float64Array.from(rows, (row) => y.data[row * y.columns + k] / deviation);
    const means = new Float64Array(totals.length);
    setOf.forEach((set, place) => (means[set] += (weights[place] / totals[set]) * values[place]));
    return sum(
      values.map((value, place) => weights[place] * (value - means[setOf[place]]) * (value - means[setOf[place]])),
    );
  });
  // Unequal weights leave fewer rows that count (Kish 1965).
  const evenness = (sum(weights) * sum(weights)) / (rows.length * sum(weights.map((weight) => weight * weight)));
  return {
    values: (totals.length / rows.length) * y.data.length * evenness,
    scatter: sum(squares) / (sum(weights) * y.columns),
  };
}

/** As in the core's optimizer.ts. */
const NARROWEST_PRIOR = 0.5;

/** The weight decay under which a fit ended. */
export function finalDecay(network: Network, data: Dataset, { weightDecay }: Recipe): number {
  if (typeof weightDecay === "number") return weightDecay;
  const parameters = flatten(network);
  const size = norm(parameters);
  const variance =
    weightDecay === "auto" ? PRIOR_DEVIATION * PRIOR_DEVIATION : NARROWEST_PRIOR + (size * size) / parameters.length;
  return (data.labelled ? data.y.columns / 2 : lossOf(network, data)) / (data.y.data.length * variance);
}

/** Σ λ/(λ + 2·decay) over the Gauss–Newton eigenvalues: the parameters that the data sets, and the prior does not. */
export function effectiveParameters(eigenvalues: Iterable<number>, decay: number): number {
  const values = [...eigenvalues].filter((value) => value > 0);
  const prior = Math.max(2 * decay, 1e-14 * sum(values));
  return sum(values.map((value) => value / (value + prior)));
}
