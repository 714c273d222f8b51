import { lossOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { type Optimizer, type Schedule, type Trained, type Training, training } from "../engine/training.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import { hashOf } from "../model/hash.ts";
import { flatten, type Network, parameterCount } from "../model/network.ts";
import { norm } from "../model/statistics.ts";
import { truthOf } from "./error.ts";
import type { Recipe } from "./recipe.ts";

/** Automatic decay is a Gaussian prior of this deviation on each weight, with the noise taken from the error. */
export const PRIOR_DEVIATION = 10;
const STALL_FRACTION = { lm: 1e-3, lbfgs: 1e-5, adam: 0 };

const FEWEST_SUBSAMPLED = 512;
const SAMPLES_PER_PARAMETER = 12;
const SUBSAMPLE_GROWTH = 4;
/** A subsample was enough if the loss on all the data is at most this many times its own. */
const GENERALISES = 1.5;
const FINISHING_STEPS = 5;
const COARSE_SHARE = 0.75;
/** A fit that is already near its minimum would waste its steps on bringing the usual damping down. */
const SETTLED_DAMPING = 1e-6;
const POLISHING_STEPS = 30;
const LEVELLING_SHARE = 0.3;

export interface TrainingPlan extends Recipe {
  readonly seed: number;
  /** Hold parameters that are exactly 0 there. */
  readonly keepZeros?: boolean;
}

/** Multiplications in a step, roughly, for weighing one fit against another. */
export function stepCost(optimizer: Optimizer, parameters: number, values: number): number {
  const passes = values * (8 * parameters + 50);
  const order = Math.min(parameters, 2 * values);
  return optimizer === "lm" ? 3 * passes + (order * order * (values + order)) / 2 : passes;
}

function targetLoss(network: Network, data: Dataset, stopAt: number): number {
  const deviations = truthOf(data).deviations.map((deviation, k) =>
    Math.abs(deviation / (network.scaling?.outputScale[k] ?? 1)),
  );
  const error = stopAt * Math.min(...deviations);
  return error * error;
}

function decayOf(weightDecay: Recipe["weightDecay"], values: number): Partial<Schedule> {
  if (weightDecay === "evidence") return { relativeDecay: 1 / values, learnsPrior: true };
  return weightDecay === "auto"
    ? { relativeDecay: 1 / (values * PRIOR_DEVIATION * PRIOR_DEVIATION) }
    : { fixedDecay: weightDecay };
}

function scheduleFor(network: Network, data: Dataset, plan: TrainingPlan): Schedule {
  const { optimizer, steps, learningRate, batchSize, weightDecay, stopAt, keepZeros } = plan;
  return {
    optimizer,
    steps,
    learningRate,
    batchSize,
    keepZeros,
    shuffleSeed: hashOf("batches", plan.seed),
    stallFraction: STALL_FRACTION[optimizer],
    targetLoss: stopAt && targetLoss(network, data, stopAt),
    ...decayOf(weightDecay, data.y.data.length),
  };
}

function joined(earlier: Trained | null, later: Trained): Trained {
  if (!earlier) return later;
  return {
    ...later,
    steps: earlier.steps + later.steps,
    history: Float64Array.from([...earlier.history, ...later.history]),
  };
}

/** One sample from each of `count` equal stretches, so that sorted data is covered evenly. */
export function subsample(data: Dataset, count: number): Dataset {
  const random = new Random("subsample", count);
  const stretch = data.x.rows / count;
  return pickSamples(
    data,
    new Uint32Array(count).map((_, i) => Math.floor((i + random.uniform()) * stretch)),
  );
}

function firstSubsample(network: Network): number {
  return Math.max(FEWEST_SUBSAMPLED, SAMPLES_PER_PARAMETER * parameterCount(network));
}

/** Finding the right valley takes most of the steps and few of the samples. A set recipe is followed to the letter. */
function* coarseThenFine(start: Network, data: Dataset, plan: TrainingPlan, schedule: Schedule): Training {
  const count = Math.max(64, Math.ceil(data.x.rows / 4), 2 * parameterCount(start));
  if (plan.optimizer !== "lm" || plan.weightDecay !== "auto" || 2 * count > data.x.rows)
    return yield* training(start, data, schedule);
  const coarse = yield* training(start, subsample(data, count), {
    ...schedule,
    steps: Math.floor(COARSE_SHARE * plan.steps),
  });
  return joined(
    coarse,
    yield* training(coarse.network, data, { ...schedule, steps: plan.steps - coarse.steps, damping: SETTLED_DAMPING }),
  );
}

/**
 * Trains from `start`. With many more samples than parameters, the second-order methods do most of their work on
 * a subsample, which grows until its fit holds for all the data; the last steps always see every sample.
 */
export function* train(start: Network, data: Dataset, plan: TrainingPlan): Training {
  const schedule = scheduleFor(start, data, plan);
  let done: Trained | null = null;
  let count = firstSubsample(start);
  for (; plan.optimizer !== "adam" && 3 * count <= data.x.rows; count *= SUBSAMPLE_GROWTH) {
    // The margin lets the whole data meet the target without more steps.
    const early = { ...schedule, targetLoss: schedule.targetLoss && 0.7 * schedule.targetLoss };
    done = joined(done, yield* training(done?.network ?? start, subsample(data, count), early));
    if (done.stopReason === "diverged") return done;
    const loss = lossOf(done.network, data);
    if (loss <= (schedule.targetLoss ?? -1)) return { ...done, loss, stopReason: "target" };
    if (loss > GENERALISES * done.loss) continue;
    const steps = done.stopReason === "target" ? plan.steps : Math.min(plan.steps, FINISHING_STEPS);
    const last = joined(done, yield* training(done.network, data, { ...schedule, steps, damping: SETTLED_DAMPING }));
    return last.stopReason === "steps" && steps < plan.steps ? { ...last, stopReason: done.stopReason } : last;
  }
  return done
    ? joined(done, yield* training(done.network, data, schedule))
    : yield* coarseThenFine(start, data, plan, schedule);
}

/** Spends the last share of a default recipe's steps on lowering the largest error. Any other recipe is followed as it is. */
export function* trainAndLevel(start: Network, data: Dataset, plan: TrainingPlan): Training {
  if (plan.optimizer !== "lm" || typeof plan.weightDecay === "number" || plan.stopAt)
    return yield* train(start, data, plan);
  const steps = Math.floor(LEVELLING_SHARE * plan.steps);
  const trained = yield* train(start, data, { ...plan, steps: plan.steps - steps });
  if (trained.stopReason === "diverged") return trained;
  const decay = decayOf(plan.weightDecay, data.y.data.length);
  const damping = Math.min(SETTLED_DAMPING, trained.loss);
  const levelled = yield* training(trained.network, data, { optimizer: "lawson", steps, damping, ...decay });
  return { ...levelled, steps: trained.steps + levelled.steps, history: trained.history };
}

/** Trains, then takes the automatic decay off if the data pins every parameter: the result is then least squares. */
export function* trainAndPolish(start: Network, data: Dataset, plan: TrainingPlan): Training {
  const trained = yield* train(start, data, plan);
  const settled = trained.stopReason === "converged" || trained.stopReason === "stalled";
  if (typeof plan.weightDecay === "number" || !settled) return trained;
  const schedule = { optimizer: plan.optimizer, steps: POLISHING_STEPS };
  const count = firstSubsample(start);
  // Sloppy directions keep most fits from converging, and a subsample shows that at a fraction of the cost.
  if (SUBSAMPLE_GROWTH * SUBSAMPLE_GROWTH * count <= data.x.rows) {
    const trial = yield* training(trained.network, subsample(data, SUBSAMPLE_GROWTH * count), schedule);
    if (trial.stopReason !== "converged") return trained;
  }
  const polished = yield* training(trained.network, data, schedule);
  const before = flatten(trained.network);
  const moved = norm(flatten(polished.network).map((value, p) => value - before[p]));
  return polished.stopReason === "converged" && moved <= 0.05 * norm(before) ? joined(trained, polished) : trained;
}
