// A classifier's errors. Its NRMSE is the root of its log loss over that of guessing by the labels' frequencies: as for
// squared error, that is 1 for a fit no better than the mean, and its square is a mean over the rows.

import { logProbabilities } from "../engine/encode.ts";
import { portableMath } from "../engine/math.ts";
import { likeliest } from "../model/classes.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import type { Scores } from "../model/network.ts";
import { sum, weightedMoments } from "../model/statistics.ts";

/** The probability that some targets give to class k in a row. */
function targetOf({ columns, data }: Matrix, row: number, k: number): number {
  return columns > 1 ? data[row * columns + k] : k === 1 ? data[row] : 1 - data[row];
}

/** For each row, Σ y·log(y/p): the cross-entropy, less what the targets' own doubt makes unavoidable. */
export function divergences(logits: Matrix, y: Matrix): Float64Array {
  const { log } = portableMath();
  const { columns, data } = logProbabilities(logits);
  return new Float64Array(y.rows).map((_, row) => {
    let total = 0;
    for (let k = 0; k < columns; k++) {
      const target = targetOf(y, row, k);
      if (target > 0) total += target * (log(target) - data[row * columns + k]);
    }
    return Math.max(0, total);
  });
}

/** The mean cross-entropy of targets that are probabilities with themselves, which no fit can get under. */
export function doubtIn({ y }: Dataset): number {
  const { log } = portableMath();
  const part = (share: number): number => (share > 0 ? -share * log(share) : 0);
  return sum(y.data.map((share) => part(share) + (y.columns > 1 ? 0 : part(1 - share)))) / y.rows;
}

/** The mean divergence of the probabilities of some `moved` logits from those of others. It keeps its digits however small it is. */
export function meanDivergence(moved: Matrix, logits: Matrix, weights: Matrix | undefined): number {
  const { exp, expm1, log1p } = portableMath();
  const logs = logProbabilities(logits);
  let total = 0;
  for (let row = 0; row < logs.rows; row++) {
    const shares = rowOf(logs, row).map((value) => exp(value));
    const changes = new Float64Array(logs.columns);
    changes.set(
      rowOf(moved, row).map((value, k) => value - rowOf(logits, row)[k]),
      logs.columns - logits.columns,
    );
    const mean = sum(changes.map((change, k) => shares[k] * change));
    const excess = sum(changes.map((change, k) => shares[k] * (expm1(change - mean) - (change - mean))));
    total += (weights?.data[row] ?? 1) * log1p(excess);
  }
  return total >= 0 ? total / logs.rows : Infinity;
}

function frequenciesOf({ y, weights }: Pick<Dataset, "y" | "weights">): number[] {
  const shares = weightedMoments(y, weights).map(({ mean }) => mean);
  return y.columns > 1 ? shares : [1 - shares[0], shares[0]];
}

const entropies = new WeakMap<Matrix, number>();

/** The log loss of guessing by the labels' frequencies. */
export function entropyOf(data: Dataset): number {
  const { log } = portableMath();
  if (!entropies.has(data.y))
    entropies.set(data.y, -sum(frequenciesOf(data).map((share) => (share > 0 ? share * log(share) : 0))));
  return entropies.get(data.y)!;
}

/** The logits of that guess. Half a row is added to each class, so that none is ruled out. */
export function frequencyLogits(data: Dataset): number[] {
  const logs = frequenciesOf(data).map((share) => portableMath().log(share * data.y.rows + 0.5));
  return data.y.columns > 1 ? logs : [logs[1] - logs[0]];
}

export function scoresOf(logits: Matrix, { y, weights }: Pick<Dataset, "y" | "weights">): Scores {
  const total = weights ? sum(weights.data) : y.rows;
  const mean = (values: Float64Array): number =>
    sum(values.map((value, row) => value * (weights?.data[row] ?? 1))) / total;
  const wanted = likeliest(y, 0.5);
  return {
    logLoss: mean(divergences(logits, y)),
    accuracy: mean(Float64Array.from(likeliest(logits, 0), (index, row) => Number(index === wanted[row]))),
  };
}
