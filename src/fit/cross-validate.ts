import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import { pickRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { deviationsOf, normalisedDistance } from "./error.ts";
import { train, type TrainingPlan } from "./train.ts";

const FOLDS = 5;

/**
 * The NRMSE on rows that were held out, over five refits. For each, `starts` are all trained on the other rows,
 * and the one that fits those best predicts. The folds depend on the plan's seed alone. Null if a refit diverges.
 */
export function crossValidate(starts: readonly Network[], data: Dataset, plan: TrainingPlan): number | null {
  const order = new Random("folds", plan.seed).permutation(data.x.rows);
  const folds = Math.min(FOLDS, data.x.rows);
  let squares = 0;
  for (let fold = 0; fold < folds; fold++) {
    const held = order.filter((_, place) => place % folds === fold);
    const kept = pickSamples(
      data,
      order.filter((_, place) => place % folds !== fold),
    );
    const refits = starts.map((start) => finish(train(start, kept, plan)));
    const { network } = refits.reduce((best, refit) => (refit.loss < best.loss ? refit : best));
    const error = normalisedDistance(
      outputsOf(network, pickRows(data.x, held)),
      pickRows(data.y, held),
      deviationsOf(data.y),
    );
    squares += error * error * held.length;
  }
  return Number.isFinite(squares) ? Math.sqrt(squares / data.x.rows) : null;
}
