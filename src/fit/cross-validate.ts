import { decoded } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { pickRows } from "../model/matrix.ts";
import { flatten, type Network, withParameters } from "../model/network.ts";
import { normalisedDistance, truthOf } from "./error.ts";
import { STANDARD_RECIPE } from "./recipe.ts";
import { train, type TrainingPlan } from "./train.ts";
import { TABLES } from "./tuning.ts";

const FOLDS = 5;
/** More rows than this would cost time and hardly change the figure. */
const MOST_ROWS = 20_000;
const SPARSE_STARTS = 6;

/**
 * The NRMSE on rows that were held out, over five refits. For each, `starts` are all trained on the other rows,
 * and the one that fits those best predicts. The folds depend on the plan's seed alone. Null if a refit diverges.
 */
export function crossValidate(
  starts: readonly Network[],
  data: Dataset,
  plan: TrainingPlan,
  encoding: Encoding | undefined,
): number | null {
  const truth = truthOf(data, encoding);
  const order = new Random("folds", plan.seed).permutation(data.x.rows).subarray(0, MOST_ROWS);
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
      decoded(encoding?.outputs, outputsOf(network, pickRows(data.x, held))),
      pickRows(truth.y, held),
      truth.deviations,
    );
    squares += error * error * held.length;
  }
  return Number.isFinite(squares) ? Math.sqrt(squares / order.length) : null;
}

/** Cross-validates a network's shape and its pattern of zeros. The refits start from random values in that pattern. */
export function crossValidateNetwork(
  network: Network,
  data: Dataset,
  seed: number,
  encoding: Encoding | undefined,
): number | null {
  const parameters = flatten(network);
  const random = new Random("refits", seed);
  // Each keeps its sign, without which a sparse network seldom finds any fit, but forgets its size.
  const afresh = (): Network =>
    withParameters(
      network,
      parameters.map((value) => Math.sign(value) * random.uniform(0.2, 2)),
    );
  const ample =
    data.y.data.length >= TABLES.valuesPerParameterToReuse * parameters.filter((value) => value !== 0).length;
  const starts = ample ? [network] : Array.from({ length: parameters.length > 200 ? 1 : SPARSE_STARTS }, afresh);
  return crossValidate(
    starts,
    data,
    {
      ...STANDARD_RECIPE,
      seed,
      keepZeros: parameters.includes(0),
      ...(parameters.length > 600 && { optimizer: "lbfgs" }),
    },
    encoding,
  );
}
