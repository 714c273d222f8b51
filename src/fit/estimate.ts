// A fit's error on new rows, by generalised cross-validation.

import { lossOf } from "../engine/passes.ts";
import type { Dataset } from "../model/dataset.ts";
import { flatten, type Network } from "../model/network.ts";
import { norm, sum } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { truthOf } from "./error.ts";
import { groupsOf } from "./folds.ts";
import type { Recipe } from "./recipe.ts";
import { entropyOf } from "./scores.ts";
import { PRIOR_DEVIATION } from "./train.ts";

interface Information {
  /** How many independent values the table has. */
  readonly values: number;
  /** The share of the variance that lies between rows with equal inputs, which no fit can follow. */
  readonly scatter: number;
}

const known = new WeakMap<Problem["data"], Information>();

function informationIn({ data, encoding }: Problem): Information {
  if (known.has(data)) return known.get(data)!;
  const { firstOf, count } = groupsOf(data.x, encoding);
  const { y, deviations } = truthOf(data, encoding);
  const weightOf = (row: number): number => data.weights?.data[row] ?? 1;
  const totals = new Float64Array(y.rows);
  firstOf.forEach((first, row) => (totals[first] += weightOf(row)));
  let squares = 0;
  for (let k = 0; count < y.rows && k < y.columns; k++) {
    const means = new Float64Array(y.rows);
    firstOf.forEach((first, row) => (means[first] += (weightOf(row) * y.data[row * y.columns + k]) / totals[first]));
    const gaps = means.map((_, row) => (y.data[row * y.columns + k] - means[firstOf[row]]) / deviations[k]);
    squares += sum(gaps.map((gap, row) => weightOf(row) * gap * gap));
  }
  // Unequal weights leave fewer rows that count (Kish 1965).
  const evenness = data.weights ? y.rows / sum(data.weights.data.map((weight) => weight * weight)) : 1;
  known.set(data, { values: count * y.columns * evenness, scatter: squares / y.data.length });
  return known.get(data)!;
}

/** Infinite with too few rows to say. */
export function tableEstimate(nrmse: number, parameters: number, problem: Problem): number {
  const { values, scatter } = informationIn(problem);
  if (parameters > values / 2) return Infinity;
  // Akaike's correction of a log loss.
  if (problem.data.labelled)
    return Math.sqrt(nrmse * nrmse + (parameters * problem.data.y.columns) / values / entropyOf(problem.data));
  const misfit = Math.sqrt(Math.max(0, nrmse * nrmse - scatter)) / (1 - parameters / values);
  return scatter > 0 ? Math.sqrt(scatter + misfit * misfit) : nrmse / (1 - parameters / values);
}

/** The NRMSE on the table at which `tableEstimate` reaches `limit`. */
export function nrmseFor(limit: number, parameters: number, problem: Problem): number {
  const { values, scatter } = informationIn(problem);
  const left = Math.max(0.1, 1 - parameters / values);
  return Math.sqrt(Math.min(scatter, limit * limit) + Math.max(0, limit * limit - scatter) * left * left);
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
