// The one way in which growing and shrinking train: least squares, then levelling if the tolerance is on a largest error,
// then again with the worst points as samples. The budget counts operations, never time, so that a seed repeats.

import { finish, type Schedule, type StopReason, type Trained } from "../engine/training.ts";
import type { Summary } from "../fit/architecture.ts";
import { peaksOf } from "../fit/confirm.ts";
import { estimate } from "../fit/criterion.ts";
import { judgedSamples, truthOf } from "../fit/error.ts";
import { nrmseFor } from "../fit/estimate.ts";
import { roundingMargin } from "../fit/float32.ts";
import { hasKinks, nodeProxies, trainOnProxies } from "../fit/proxies.ts";
import { stepCost } from "../fit/train.ts";
import { FLOAT32, REFIT } from "../fit/tuning.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { type Dataset, joinSamples } from "../model/dataset.ts";
import { flatten, freeCount, type Network, noScaling, parameterCount, type Scaling } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import { norm } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { samplesAt, withReserve } from "../target/refine.ts";
import { samplerOf } from "../target/sampled.ts";
import { type Candidate, candidateOf, type Goal, type ShrinkStep } from "./goal.ts";
import { Nodes } from "./nodes.ts";
import { withBiases } from "./structure.ts";

export interface Refit {
  readonly network: Network;
  /** The class error; infinite if it was plainly too large to be worth measuring. */
  readonly error: number;
  readonly stopReason: StopReason;
}

export interface RefitOptions {
  /** Starts from random weights. */
  readonly fresh?: boolean;
  /** Goes on for this many steps even if the tolerance is out of reach, as a network that will grow further should. */
  readonly steps?: number;
  /** Trains to the end, under a Gaussian prior of this deviation on every weight. */
  readonly priorDeviation?: number;
}

export class Refitter {
  readonly goal: Goal;
  readonly nodes: Nodes;
  readonly summary: Summary;
  /** Without centring where that is possible, since folding a centre in would bring removed biases back. */
  readonly scaling: Scaling;
  /** The class error to reach. */
  readonly limit: number;
  /** Whether the samples are free of noise. */
  readonly exact: boolean;
  /** The worst points that its searches found, for the job to keep. */
  found: Dataset | null = null;
  steps = 0;
  /** A larger network only leads on to others, so its error on the samples will do. */
  sizeToBeat = Infinity;
  private problem: Problem;
  /** Whether it lowers the largest error after least squares. */
  readonly levels: boolean;
  private budget: number;

  constructor(workload: Workload, goal: Goal, budget: number) {
    const { problem } = workload;
    const { summary } = trainingSet(workload, goal.noise);
    const { metric, tolerance, validation } = goal.criterion;
    const centre = ({ mean, deviation }: Summary["inputs"][number]): number =>
      Math.abs(mean) > REFIT.centredOffset * deviation ? mean : 0;
    this.goal = goal;
    this.problem = problem;
    this.nodes = new Nodes(workload, goal);
    this.summary = summary;
    this.scaling = {
      inputMean: summary.inputs.map(centre),
      inputScale: summary.inputs.map(({ deviation }) => deviation || 1),
      outputMean: summary.outputs.map(centre),
      outputScale: truthOf(judgedSamples(problem)).deviations,
    };
    const margin = REFIT.margins[summary.inputs.length - 1] ?? REFIT.margins.at(-1);
    this.limit = tolerance * (validation === "dense points" ? margin : 1);
    this.exact = validation === "dense points" && goal.noise === 0;
    this.levels = metric !== "nrmse" && goal.noise === 0;
    this.budget = budget;
  }

  get exhausted(): boolean {
    return this.budget <= 0;
  }

  /** Noisy samples cannot pin down more. */
  get mostParameters(): number {
    return this.exact ? Infinity : this.data.y.data.length / 2;
  }

  get data(): Dataset {
    return this.nodes.samples;
  }

  spend(work: number): void {
    this.budget -= work;
  }

  /** The same function in the form that the search works on. */
  adopt(network: Network): Network {
    const own = network.scaling ?? noScaling(network);
    const keepsOutputs = network.layers.at(-1)!.activation !== "identity";
    const { layers, scaling } = withScaling(network, {
      ...this.scaling,
      ...(keepsOutputs && { outputMean: own.outputMean, outputScale: own.outputScale }),
    });
    return withBiases({ ...network, scaling, layers });
  }

  /** Takes up a network that was fitted elsewhere, along with the points that hold it in place. */
  resume(network: Network): Network {
    const adopted = this.adopt(network);
    this.nodes.provideFor(freeCount(adopted));
    if (this.levels) this.nodes.addWorst(adopted, 0.7);
    return adopted;
  }

  /** Trains the nonzero parameters until the network is within the limit, or clearly will not get there. */
  fit(start: Network, options: RefitOptions = {}): Refit {
    const { fresh, steps, priorDeviation } = options;
    const { nodes, limit } = this;
    nodes.provideFor(freeCount(start));
    let result: Refit = { network: start, error: Infinity, stopReason: "steps" };
    let rounding = fresh ? 0 : this.roundingOf(start);
    for (let round = 0, share = this.aimShare(start); round < REFIT.rounds; round++) {
      const { data, unit } = nodes.weightedFor(start);
      const room = Math.max(limit - rounding, FLOAT32.leastRoom * limit);
      const aim = (share * room) / unit;
      const schedule = { damping: fresh && round === 0 ? 0.3 : Math.min(1e-6, aim * aim), priorDeviation };
      // A fit that stops at its target keeps the large weights that it got there with.
      const isHeavy = rounding > FLOAT32.heavy * limit;
      const stopping =
        priorDeviation || isHeavy
          ? { stallFraction: 1e-4 }
          : nodes.areTelling && {
              targetLoss: aim * aim * (this.levels ? 0.5 : 1),
              patience: steps ? 0 : fresh ? 60 : 30,
            };
      let trained = this.train(result.network, data, { ...schedule, ...stopping, ...(steps && { steps }) });
      // No weighting brings the largest error under the root mean square.
      const isLevelled = this.levels && trained.loss < aim * aim;
      if (isLevelled) {
        const levelling = {
          optimizer: "lawson",
          steps: REFIT.levellingSteps,
          targetLoss: aim * aim,
          patience: 1,
        } as const;
        trained = this.train(trained.network, data, {
          ...schedule,
          ...levelling,
          damping: Math.min(1e-6, aim * aim),
        });
      }
      const isMet = this.levels ? isLevelled && trained.stopReason === "target" : trained.loss <= aim * aim;
      // A fit that is far off on its own samples need not be measured on dense points.
      const isHopeless = !steps && (this.levels ? !isMet : this.exact && trained.loss > 1.5 * aim * aim);
      const isOnTheWay = this.exact && !this.levels && isMet && freeCount(trained.network) > this.sizeToBeat;
      const error = isHopeless ? Infinity : isOnTheWay ? unit * Math.sqrt(trained.loss) : this.errorOf(trained.network);
      if (error <= limit) rounding = this.roundingOf(trained.network);
      result = { network: trained.network, error: error + rounding, stopReason: trained.stopReason };
      if (result.error <= limit || !isMet) break;
      if (error <= room) continue;
      const isUndersampled = this.levels || error > 1.1 * room;
      const added = isUndersampled && this.addWorst(trained.network);
      share *= added ? (this.levels ? 0.99 : 1) : Math.min(this.levels ? 0.98 : 0.95, room / error);
    }
    return result;
  }

  refit(start: Network, move: ShrinkStep["move"], earlier: readonly ShrinkStep[] = []): Candidate | null {
    const { network, error } = this.fit(start, { fresh: move === "restart" });
    return error <= this.limit ? candidateOf(network, this.goal, move, error, earlier) : null;
  }

  /** A few steps of least squares, to compare trials by. */
  tryOut(start: Network, steps: number): Trained {
    const { data, unit } = this.nodes.weightedFor(start);
    const aim = this.limit / unit;
    return this.train(start, data, { steps, damping: Math.min(1e-3, aim * aim) });
  }

  addWorst(network: Network): boolean {
    this.spend(this.evaluationWork(network));
    return this.nodes.addWorst(network);
  }

  /** With several inputs the samples miss the peaks, so they are searched for and fitted until none is beyond the tolerance. */
  async secure(start: Refit): Promise<Refit> {
    const sampler = samplerOf(this.problem.formula);
    const { metric, tolerance } = this.goal.criterion;
    if (!sampler || !this.levels || this.summary.inputs.length === 1) return start;
    let current = start;
    for (let search = 0; search < REFIT.searches && current.error <= this.limit; search++) {
      const peaks = await peaksOf(current.network, this.problem, sampler, metric);
      this.spend(REFIT.searchWork * this.summary.inputs.length);
      if (!(peaks[0]?.error + this.roundingOf(current.network) > (this.limit + tolerance) / 2)) return current;
      const worst = peaks.filter(({ error }) => error > 0.9 * Math.min(this.limit, peaks[0].error)).map(({ at }) => at);
      const samples = await samplesAt(this.problem, sampler, worst);
      this.found = this.found ? joinSamples(this.found, samples) : samples;
      this.problem = withReserve(this.problem, samples);
      this.nodes.add(samples);
      current = this.fit(current.network, { steps: REFIT.levellingSteps });
    }
    return { ...current, error: Math.max(current.error, tolerance * (1 + Number.EPSILON)) };
  }

  /** Trains to the end, under the strongest weight decay that keeps the network within the limit. */
  settle(start: Network): Refit {
    const largest = Math.max(70, 1.5 * norm(flatten(start)));
    for (const priorDeviation of this.levels ? [] : [5, 10, 20, 40, 80, 160, 320]) {
      const settled = this.fit(start, { priorDeviation });
      if (norm(flatten(settled.network)) > largest) break;
      if (settled.error <= this.limit) return settled;
    }
    const error = this.errorOf(start) + this.roundingOf(start);
    return error <= this.limit ? { network: start, error, stopReason: "target" } : this.fit(start);
  }

  /** The share of the limit that the training error should reach. */
  private aimShare(network: Network): number {
    const { metric, validation } = this.goal.criterion;
    if (validation === "folds") return nrmseFor(this.limit, freeCount(network), this.problem) / this.limit;
    return metric === "nrmse" ? 1 : this.levels ? 0.99 : 0.5;
  }

  private evaluationWork(network: Network): number {
    return 4 * judgedSamples(this.problem).x.rows * (parameterCount(network) + 10);
  }

  /** What float32 adds to the error, if that counts. */
  private roundingOf(network: Network): number {
    const { float32, metric } = this.goal.criterion;
    if (!float32) return 0;
    this.spend(FLOAT32.work * parameterCount(network));
    return roundingMargin(network, this.problem, metric);
  }

  /** In float64. */
  private errorOf(network: Network): number {
    this.spend(this.evaluationWork(network) * (this.levels ? 2 : 1));
    const error = estimate(network, this.problem, { metric: this.goal.criterion.metric });
    return Number.isNaN(error) ? Infinity : error;
  }

  private train(
    start: Network,
    data: Dataset,
    settings: Partial<Schedule> & Pick<RefitOptions, "priorDeviation">,
  ): Trained {
    const values = data.y.data.length;
    const free = freeCount(start);
    const keepZeros = free < parameterCount(start);
    const isLarge = Math.min(free, keepZeros ? free : values) > REFIT.mostForLevenbergMarquardt;
    const isGrowing = settings.steps !== undefined && settings.optimizer !== "lawson";
    const optimizer = isLarge ? "lbfgs" : "lm";
    const priorDeviation = settings.priorDeviation ?? (this.exact ? 300 : 10);
    const schedule: Schedule = {
      optimizer,
      steps: REFIT.mostSteps,
      stallFraction: 2e-3,
      relativeDecay: 1 / (values * priorDeviation * priorDeviation),
      relativeSteps:
        this.exact &&
        (isGrowing || hasSteepUnit(start)) &&
        !settings.priorDeviation &&
        free <= values &&
        free <= REFIT.mostForLevenbergMarquardt,
      keepZeros,
      fixedDecay: this.goal.criterion.float32 ? FLOAT32.decay : 0,
      ...settings,
    };
    const isSmooth = optimizer === "lm" && !this.levels && !schedule.relativeSteps && !hasKinks(start);
    const trained = finish(trainOnProxies(start, data, schedule, isSmooth ? nodeProxies(data, start) : []));
    this.steps += trained.steps;
    this.spend(REFIT.overhead + trained.steps * stepCost(optimizer, free, values));
    return trained;
  }
}

function hasSteepUnit({ layers: [first] }: Network): boolean {
  return first.weights.some((row) => norm(row) > REFIT.steepWeight);
}
