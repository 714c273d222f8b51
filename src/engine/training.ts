import { type Dataset, withWeights } from "../model/dataset.ts";
import { checkLimit } from "../model/limits.ts";
import { type Network, parameterCount, withParameters } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { type Address, borrowCore, type Core, returnCore } from "./core.ts";
import { readVector, view, writeNetwork, writeSamples } from "./transfer.ts";

/** Levenberg–Marquardt, Adam and L-BFGS. */
export const OPTIMIZERS = ["lm", "adam", "lbfgs"] as const;
export type Optimizer = (typeof OPTIMIZERS)[number];

/** In the order of `newOptimizer` in assembly/host.ts. Lawson's iteration lowers the largest weighted residual. */
const METHODS = [...OPTIMIZERS, "lawson"] as const;

/** In the order of `Stop` in assembly/optim/optimizer.ts, between `Running` and `Misled`. */
export const STOP_REASONS = ["steps", "converged", "stalled", "target", "diverged"] as const;
/** The steps ran out; no step helps; steps help too little; the target error is met; or the loss is not finite. */
export type StopReason = (typeof STOP_REASONS)[number];

/** The objective is loss + (fixedDecay + relativeDecay·loss)·|parameters|². */
export interface Schedule {
  readonly optimizer: (typeof METHODS)[number];
  readonly steps: number;
  readonly fixedDecay?: number;
  readonly relativeDecay?: number;
  /** Divides `relativeDecay` by the parameters' mean square. */
  readonly learnsPrior?: boolean;
  /** For `lawson`, the square of the largest weighted residual. */
  readonly targetLoss?: number;
  /** Stop when ten steps lower the objective by less than this fraction. */
  readonly stallFraction?: number;
  /** With `targetLoss`: give up when this many times the last ten steps' progress would not reach it. */
  readonly patience?: number;
  /** Levenberg–Marquardt's first damping. */
  readonly damping?: number;
  /** Damps and decays a hidden unit's parameters relative to its steepness, so that steep units can move. */
  readonly relativeSteps?: boolean;
  /** Decays only the parameters that are not much larger than this, which drives those that are not needed to 0. */
  readonly sparseWidth?: number;
  /** For Adam, as are `batchSize` and `shuffleSeed`. */
  readonly learningRate?: number;
  readonly batchSize?: number;
  readonly shuffleSeed?: number;
  /** Hold parameters that are exactly 0 there. */
  readonly keepZeros?: boolean;
}

export interface Trained {
  readonly network: Network;
  /** The mean squared error on the training data, in scaled units. */
  readonly loss: number;
  /** Whether that is more than it was at the start, as only Adam's can be. */
  readonly worsened: boolean;
  /** The loss at each step or, with minibatches, its mean over each epoch. */
  readonly history: Float64Array;
  readonly steps: number;
  readonly stopReason: StopReason;
}

/** A fit that can be paused: it yields the steps taken so far, and is told how many rounds to run next. */
export type Training = Generator<number, Trained, number>;

/** Other samples, on which the loss may differ by `slack` times itself. They are checked at first, and every so many `rounds`. */
export interface Check {
  readonly data: Dataset;
  readonly slack: number;
  readonly rounds: number;
}

/** A network in the core, which can be trained on one set of samples after another. */
export class Trainer {
  /** Taken so far. */
  steps = 0;
  private readonly core: Core;
  private readonly start: Network;
  private readonly network: Address;
  private readonly loaded = new Map<Dataset, Address>();
  private readonly histories: Float64Array[] = [];
  private optimizer: Address | undefined;
  private initialLoss = Infinity;

  constructor(core: Core, start: Network) {
    this.core = core;
    this.start = start;
    this.network = writeNetwork(core, start);
  }

  lossOn(data: Dataset): number {
    return this.core.loss(this.network, this.samples(data));
  }

  /** It carries on from the last run, which must be of the same method. Null if it stopped because the check failed. */
  *run(data: Dataset, schedule: Schedule, check?: Check): Generator<number, StopReason | null, number> {
    const { core, network, start } = this;
    const count = parameterCount(start);
    const levels = schedule.optimizer === "lawson";
    if (schedule.optimizer === "lm" || levels) {
      const order = Math.min(
        count,
        schedule.keepZeros || schedule.relativeSteps || schedule.sparseWidth ? count : data.y.data.length,
      );
      checkLimit(
        "matrixOrder",
        order,
        "parameters for Levenberg–Marquardt",
        "Use a smaller network, or the adam or lbfgs optimizer.",
      );
    }
    // Lawson's iteration leaves its own weights on the samples.
    const samples = levels ? writeSamples(core, withWeights(data), start.scaling) : this.samples(data);
    const settings = core.newSettings(
      schedule.steps,
      schedule.fixedDecay ?? 0,
      schedule.relativeDecay ?? 0,
      Number(schedule.learnsPrior ?? false),
      schedule.targetLoss ?? -1,
      schedule.stallFraction ?? 0,
      schedule.patience ?? 0,
      schedule.damping ?? 0.3,
      schedule.learningRate ?? 0,
      Math.min(schedule.batchSize ?? Infinity, data.x.rows),
      schedule.shuffleSeed ?? 0,
      Number(schedule.relativeSteps ?? false),
      schedule.sparseWidth ?? 0,
    );
    const kind = METHODS.indexOf(schedule.optimizer);
    const optimizer = core.newOptimizer(kind, network, samples, schedule.keepZeros ?? false, settings);
    if (check) core.watch(optimizer, this.samples(check.data), check.slack, check.rounds);
    if (this.optimizer) core.inherit(optimizer, this.optimizer);
    else if (schedule.optimizer === "adam") this.initialLoss = this.lossOn(data);
    this.optimizer = optimizer;
    let stop = 0;
    while (stop === 0) stop = core.advance(optimizer, yield this.steps + core.stepsTaken(optimizer));
    this.steps += core.stepsTaken(optimizer);
    this.histories.push(readVector(core, core.lossHistory(optimizer), core.roundsTaken(optimizer)));
    return STOP_REASONS[stop - 1] ?? null;
  }

  /** The network as it is now, with its loss on the data that it stands for. */
  result(loss: number, stopReason: StopReason): Trained {
    const { core, start, histories } = this;
    const history = new Float64Array(sum(histories.map(({ length }) => length)));
    histories.reduce((at, part) => (history.set(part, at), at + part.length), 0);
    return {
      network: withParameters(start, view(core, core.networkParameters(this.network), parameterCount(start))),
      loss,
      worsened: loss > this.initialLoss,
      history,
      steps: this.steps,
      stopReason: Number.isFinite(loss) ? stopReason : "diverged",
    };
  }

  /** The last run of a fit. */
  *finishOn(data: Dataset, schedule: Schedule): Training {
    const stopReason = yield* this.run(data, schedule);
    return this.result(this.lossOn(data), stopReason!);
  }

  private samples(data: Dataset): Address {
    if (!this.loaded.has(data)) this.loaded.set(data, writeSamples(this.core, data, this.start.scaling));
    return this.loaded.get(data)!;
  }
}

/** The whole fit runs inside a core of its own, which is given back when the generator ends. */
export function* withTrainer(start: Network, fit: (trainer: Trainer) => Training): Training {
  const core = borrowCore();
  try {
    return yield* fit(new Trainer(core, start));
  } finally {
    returnCore(core);
  }
}

export function training(start: Network, data: Dataset, schedule: Schedule): Training {
  return withTrainer(start, (trainer) => trainer.finishOn(data, schedule));
}

/** Runs a fit, or any job that can be paused, to its end. */
export function finish<Result>(run: Generator<number, Result, number>): Result {
  for (;;) {
    const state = run.next(0x7fffffff);
    if (state.done) return state.value;
  }
}
