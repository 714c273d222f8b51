import { type Optimizer, type Schedule, type Trained, type Training, training } from "../engine/training.ts";
import type { Dataset } from "../model/dataset.ts";
import { hashOf } from "../model/hash.ts";
import { flatten, type Network, parameterCount } from "../model/network.ts";
import { norm } from "../model/statistics.ts";
import { truthOf } from "./error.ts";
import {
  faithfulProxies,
  nodeProxies,
  PROXIES,
  sampleProxies,
  SETTLED_DAMPING,
  type Proxy,
  trainOnProxies,
} from "./proxies.ts";
import type { Recipe } from "./recipe.ts";

/** Automatic decay is a Gaussian prior of this deviation on each weight, with the noise taken from the error. */
export const PRIOR_DEVIATION = 10;
const STALL_FRACTION = { lm: 1e-3, lbfgs: 1e-5, adam: 0 };

const POLISHING_STEPS = 30;
const LEVELLING_SHARE = 0.3;

export interface TrainingPlan extends Recipe {
  readonly seed: number;
  /** Hold parameters that are exactly 0 there. */
  readonly keepZeros?: boolean;
  /** In place of the optimiser's usual one. */
  readonly stallFraction?: number;
  /** For a start that is near its minimum. */
  readonly damping?: number;
}

/** Multiplications in a step, roughly, for weighing one fit against another. */
export function stepCost(optimizer: Optimizer, parameters: number, values: number): number {
  const passes = values * (8 * parameters + 50);
  const order = Math.min(parameters, 2 * values);
  return optimizer === "lm" ? 3 * passes + (order * order * (values + order)) / 2 : passes;
}

/** The work of a step up to which Levenberg–Marquardt is quicker for a rough fit, and for one to many digits. */
const STEP_WORK = { rough: 1e7, fine: 1e9 };
/** L-BFGS takes about this many steps for each of its. */
const LBFGS_STEPS = 6;

/** The one choice of optimiser: L-BFGS, with more steps, where those of Levenberg–Marquardt cost too much. `loss` is the scaled one to reach. */
export function affordable<Plan extends Pick<Schedule, "optimizer" | "steps">>(
  plan: Plan,
  parameters: number,
  { y }: Dataset,
  loss = 1,
): Plan {
  const most = Math.min(STEP_WORK.fine, STEP_WORK.rough * Math.max(1, 0.01 / loss));
  const isDear = plan.optimizer === "lm" && stepCost("lm", parameters, y.data.length) > most;
  return isDear ? { ...plan, optimizer: "lbfgs", steps: LBFGS_STEPS * plan.steps } : plan;
}

function targetLoss(network: Network, data: Dataset, stopAt: number): number {
  if (data.labelled) return stopAt;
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
    damping: plan.damping,
    shuffleSeed: hashOf("batches", plan.seed),
    stallFraction: plan.stallFraction ?? STALL_FRACTION[optimizer],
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

function* proxiesFor(start: Network, data: Dataset, plan: TrainingPlan): Generator<Proxy> {
  const { optimizer, steps, batchSize = Infinity, weightDecay } = plan;
  if (optimizer === "adam") {
    if (batchSize >= data.x.rows && steps >= PROXIES.faithful.fewestSteps) yield* faithfulProxies(data, start);
    return;
  }
  // Without a prior, a fit may do anything between a few nodes.
  const hasPrior = optimizer === "lm" && typeof weightDecay !== "number";
  if (hasPrior) yield* nodeProxies(data, start);
  yield* sampleProxies(data, parameterCount(start), hasPrior && weightDecay === "auto" && data.x.columns > 1);
}

/** Trains from `start`, on as few samples as will do. */
export function train(start: Network, data: Dataset, plan: TrainingPlan): Training {
  const afresh = plan.optimizer !== "adam" && plan.weightDecay !== "auto" && data.x.columns > 1;
  return trainOnProxies(start, data, scheduleFor(start, data, plan), proxiesFor(start, data, plan), afresh);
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
  // Sloppy directions keep most fits from converging, and a subsample shows that at a fraction of the cost.
  const [, some] = sampleProxies(data, parameterCount(start), false);
  if (some) {
    const trial = yield* training(trained.network, some.data, schedule);
    if (trial.stopReason !== "converged") return trained;
  }
  const polished = yield* training(trained.network, data, schedule);
  const before = flatten(trained.network);
  const moved = norm(flatten(polished.network).map((value, p) => value - before[p]));
  return polished.stopReason === "converged" && moved <= 0.05 * norm(before) ? joined(trained, polished) : trained;
}
