import { decoded } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { type Dataset, pickSamples, withWeights } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { type Matrix, pickRows, rowOf } from "../model/matrix.ts";
import { flatten, freeCount, type Network, type Scores, withParameters } from "../model/network.ts";
import { sum, weightedMoments } from "../model/statistics.ts";
import { residualsOf } from "./band.ts";
import { truthOf } from "./error.ts";
import { type Folds, foldsOf } from "./folds.ts";
import { STANDARD_RECIPE } from "./recipe.ts";
import { divergences, entropyOf, frequencyLogits, scoresOf } from "./scores.ts";
import { stepCost, train, type TrainingPlan } from "./train.ts";
import { TABLES } from "./tuning.ts";

/** What was predicted for each row while it was held out. */
export interface HeldOut {
  readonly nrmse: number;
  /** Encoded, in the order of the folds' rows. */
  readonly predictions: Matrix;
  /** For each unit of the folds. They add up to the square of the NRMSE. */
  readonly losses: Float64Array;
}

export interface Findings {
  readonly crossValidated: number | null;
  /** The sizes of its errors on observations that it never saw, if there are any: see `residualsOf`. */
  readonly residuals?: number[][];
  readonly heldOutScores?: Scores;
}

/** A table with its folds. */
export class Folded {
  readonly data: Dataset;
  readonly folds: Folds;
  private readonly encoding: Encoding | undefined;

  constructor(data: Dataset, encoding: Encoding | undefined, seed: number) {
    this.data = data;
    this.encoding = encoding;
    this.folds = foldsOf(data, encoding, seed);
  }

  score(predictions: Matrix): HeldOut {
    const { rows, unitOf, units } = this.folds;
    const losses = new Float64Array(units);
    let total = 0;
    this.rowLosses(predictions).forEach((loss, place) => {
      const weight = this.data.weights?.data[rows[place]] ?? 1;
      total += weight;
      losses[unitOf[place]] += weight * loss;
    });
    return { nrmse: Math.sqrt(sum(losses) / total), predictions, losses: losses.map((loss) => loss / total) };
  }

  /** What is saved with a network whose refits predicted these. */
  findings({ nrmse, predictions }: HeldOut): Findings {
    const held = pickSamples(this.data, this.folds.rows);
    return {
      crossValidated: nrmse,
      ...(held.labelled
        ? { heldOutScores: scoresOf(predictions, held) }
        : { residuals: residualsOf(predictions, held.y) }),
    };
  }

  /** Their mean is the square of the NRMSE. */
  private rowLosses(predictions: Matrix): Float64Array {
    const { data, encoding } = this;
    const { rows } = this.folds;
    if (data.labelled) return divergences(predictions, pickRows(data.y, rows)).map((loss) => loss / entropyOf(data));
    const { y, deviations } = truthOf(data, encoding);
    const { data: got, columns } = decoded(encoding?.outputs, predictions);
    return new Float64Array(rows.length).map((_, place) => {
      let squares = 0;
      for (let k = 0; k < columns; k++) {
        const gap = (got[place * columns + k] - y.data[rows[place] * columns + k]) / deviations[k];
        squares += gap * gap;
      }
      return squares / columns;
    });
  }

  /** The rows that a fold learns from. */
  kept(fold: number): Dataset {
    const { rows, foldOf } = this.folds;
    const kept = pickSamples(
      this.data,
      rows.filter((_, place) => foldOf[place] !== fold),
    );
    return kept.weights ? withWeights(kept, kept.weights.data) : kept;
  }

  /** `predict` is asked for each fold's held-out rows. */
  holdOut(predict: (x: Matrix, fold: number) => Matrix): HeldOut {
    const { rows, foldOf, count } = this.folds;
    const predictions = pickRows(this.data.y, rows);
    for (let fold = 0; fold < count; fold++) {
      const places = rows.map((_, place) => place).filter((place) => foldOf[place] === fold);
      const held = pickRows(
        this.data.x,
        places.map((place) => rows[place]),
      );
      const outputs = predict(held, fold);
      places.forEach((place, k) => predictions.data.set(rowOf(outputs, k), place * predictions.columns));
    }
    return this.score(predictions);
  }

  /** Predicting the other rows' mean. */
  baseline(): HeldOut {
    return this.holdOut(({ rows }, fold) => {
      const kept = this.kept(fold);
      const { y, weights } = kept;
      const means = kept.labelled ? frequencyLogits(kept) : weightedMoments(y, weights).map(({ mean }) => mean);
      return { rows, columns: y.columns, data: new Float64Array(rows * y.columns).map((_, i) => means[i % y.columns]) };
    });
  }
}

export type Refits = HeldOut & { readonly networks: readonly Network[] };

/** Trains all the `starts` without a fold's rows, and gives the one that fits the others best. */
export function refitWithout(fold: number, starts: readonly Network[], table: Folded, plan: TrainingPlan): Network {
  const kept = table.kept(fold);
  const refits = starts.map((start) => finish(train(start, kept, plan)));
  return refits.reduce((best, refit) => (refit.loss < best.loss ? refit : best)).network;
}

/** `networks` has a refit for each fold. Null if one diverged. */
export function scoreRefits(networks: readonly Network[], table: Folded): Refits | null {
  const heldOut = table.holdOut((x, fold) => outputsOf(networks[fold], x));
  return Number.isFinite(heldOut.nrmse) ? { ...heldOut, networks } : null;
}

export function crossValidate(starts: readonly Network[], table: Folded, plan: TrainingPlan): Refits | null {
  const networks = Array.from({ length: table.folds.count }, (_, fold) => refitWithout(fold, starts, table, plan));
  return scoreRefits(networks, table);
}

/** Whether a refit that starts from the fit itself has nothing to memorise. */
export function isAmple(parameters: number, { data }: Folded): boolean {
  return (data.labelled ? data.y.rows : data.y.data.length) >= TABLES.valuesPerParameterToReuse * parameters;
}

/** Small networks miss their best fit most often, and can afford to try again. */
export function startCount(parameters: number, { data }: Folded, most: number): number {
  const affordable = TABLES.stepWorkForStarts / stepCost("lm", parameters, data.y.data.length);
  return Math.max(1, Math.min(most, Math.floor(affordable)));
}

/** Cross-validates a network's shape and its pattern of zeros. The refits start from random values in that pattern. */
export function crossValidateNetwork(network: Network, table: Folded, seed: number): HeldOut | null {
  const parameters = flatten(network);
  const free = freeCount(network);
  const random = new Random("refits", seed);
  // Each keeps its sign, without which a sparse network seldom finds any fit, but forgets its size.
  const afresh = (): Network =>
    withParameters(
      network,
      parameters.map((value) => Math.sign(value) * random.uniform(0.2, 2)),
    );
  const length = startCount(free, table, TABLES.sparseStarts);
  return crossValidate(isAmple(free, table) ? [network] : Array.from({ length }, afresh), table, {
    ...STANDARD_RECIPE,
    seed,
    keepZeros: free < parameters.length,
    ...((parameters.length > 600 || table.data.labelled) && { optimizer: "lbfgs" }),
  });
}
