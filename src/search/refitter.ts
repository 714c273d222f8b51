// The one way in which a search trains: least squares, then levelling if the tolerance is on a largest error, then again with
// the worst points as samples. The budget counts operations, never time, so that a seed repeats.

import { finish, type Schedule, type StopReason, type Trained } from "../engine/training.ts";
import type { Summary } from "../fit/architecture.ts";
import { hasKinks, nodeProxies, SETTLED_DAMPING, trainOnProxies } from "../fit/proxies.ts";
import { affordable, stepCost } from "../fit/train.ts";
import { peaksOf } from "../judge/domain.ts";
import { roundingMargin } from "../judge/float32.ts";
import type { Judge } from "../judge/judge.ts";
import { judgeOf } from "../judge/judge-of.ts";
import { trainingSet, type Workload } from "../judge/workload.ts";
import { type Dataset, joinSamples } from "../model/dataset.ts";
import { flatten, freeCount, type Network, noScaling, parameterCount, type Scaling } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import { largestMagnitude, type Moments, norm } from "../model/statistics.ts";
import { samplesAt } from "../target/refine.ts";
import { samplerOf } from "../target/sampled.ts";
import { type Candidate, candidateOf, type Goal, type ShrinkStep } from "./goal.ts";
import { Nodes } from "./nodes.ts";
import { withBiases } from "./structure.ts";

const STEPS = { most: 400, levelling: 120, sparse: 80 };
/** How often a refit adds its worst points to its samples, and goes on. */
const ROUNDS = 5;
/** A refit gives up if it would need this many times its last ten steps' progress. One from random weights gets twice that. */
const PATIENCE = 30;
/** Work besides the steps: around each refit, to bound the rounding of each parameter, and to search along each input for the worst points. */
const WORK = { refit: 1.2e6, rounding: 4e4, peaks: 1e8 };
/** A column stays centred if its mean is over this many deviations, or it could not be fitted. */
const CENTRED_OFFSET = 30;
/** A network with a first-layer unit this steep takes relative steps. Plain ones find smaller networks without. */
const STEEP_WEIGHT = 20;
const NEAR_ZERO = 0.1;
/** For float32: weight decay, as the square of the error that a weight of 1 adds by rounding. */
const ROUNDING_DECAY = 2e-13;
/** The deviations of the priors that a finalist is tried under, each twice the last. */
const PRIORS = [5, 320];

export interface Refit {
  readonly network: Network;
  /** The class error; infinite if it was plainly too large to be worth measuring. */
  readonly error: number;
  readonly stopReason: StopReason;
  /** The loss at each step. */
  readonly history: readonly number[];
}

export interface RefitOptions {
  /** Starts from random weights. */
  readonly fresh?: boolean;
  /** Goes on for this many steps even if the tolerance is out of reach, as a network that will grow further should. */
  readonly steps?: number;
  /** Trains to the end, under a Gaussian prior of this deviation on every weight. */
  readonly prior?: number;
}

export class Refitter {
  readonly goal: Goal;
  readonly judge: Judge;
  readonly nodes: Nodes;
  readonly summary: Summary;
  /** Without centring where that is possible, since folding a centre in would bring removed biases back. */
  readonly scaling: Scaling;
  /** The class error to reach. */
  readonly limit: number;
  /** Whether it lowers the largest error after least squares. */
  readonly minimax: boolean;
  /** The worst points that its searches found, for the job to keep. */
  found: Dataset | null = null;
  /** A larger network only leads on to others, so its error on the samples will do. */
  sizeToBeat = Infinity;
  private readonly workload: Workload;
  private budget: number;

  constructor(workload: Workload, goal: Goal, budget: number) {
    const { summary } = trainingSet(workload, goal.noise);
    const centre = ({ mean, deviation }: Moments): number => (Math.abs(mean) > CENTRED_OFFSET * deviation ? mean : 0);
    this.workload = workload;
    this.goal = goal;
    this.judge = judgeOf(workload, goal.noise);
    this.nodes = new Nodes(workload, this.judge);
    this.summary = summary;
    this.scaling = {
      inputMean: summary.inputs.map(centre),
      inputScale: summary.inputs.map(({ deviation }) => deviation || 1),
      outputMean: summary.outputs.map(centre),
      outputScale: summary.outputs.map(({ deviation }) => deviation),
    };
    this.limit = goal.tolerance * this.judge.margin;
    this.minimax = workload.metric !== "nrmse" && goal.noise === 0;
    this.budget = budget;
  }

  get exhausted(): boolean {
    return this.budget <= 0;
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
    if (this.minimax) this.nodes.addWorst(adopted, 0.7);
    return adopted;
  }

  /** How much training loss the limit leaves to a network. */
  roomFor(network: Network): number {
    const { lossAt } = this.nodes.weightedFor(network);
    return lossAt(this.judge.aim(this.limit, network) ?? this.limit) - lossAt(0);
  }

  /** Trains the nonzero parameters until the network is within the limit, or clearly will not get there. */
  fit(start: Network, { fresh, steps, prior }: RefitOptions = {}): Refit {
    const { judge, nodes, limit, minimax } = this;
    nodes.provideFor(freeCount(start));
    let result: Refit = { network: start, error: Infinity, stopReason: "steps", history: [] };
    let rounding = fresh ? 0 : this.roundingOf(start);
    for (let round = 0, share = minimax ? 0.99 : 1; round < ROUNDS; round++) {
      const { lossAt, errorAt } = nodes.weightedFor(start);
      const room = Math.max(limit - rounding, limit / 4);
      const aim = nodes.representative ? judge.aim(room, start) : undefined;
      const target = lossAt(share * (aim ?? room));
      const settled = Math.min(SETTLED_DAMPING, target);
      // A fit that stops at its target keeps the large weights that it got there with.
      const stopping =
        prior || rounding > limit / 2
          ? { stallFraction: 1e-4 }
          : aim !== undefined && {
              targetLoss: minimax ? target / 2 : target,
              patience: steps ? 0 : fresh ? 2 * PATIENCE : PATIENCE,
            };
      const damping = fresh && round === 0 ? undefined : settled;
      const squares = this.train(result.network, { damping, prior, ...stopping, ...(steps && { steps }) });
      // No weighting brings the largest error under the root mean square.
      const levelling = {
        optimizer: "lawson",
        steps: STEPS.levelling,
        targetLoss: target,
        patience: 1,
        damping: settled,
      } as const;
      const isLevelled = minimax && squares.loss < target;
      const { network, loss, stopReason } = isLevelled ? this.train(squares.network, levelling) : squares;
      const isMet = minimax ? isLevelled && stopReason === "target" : loss <= target;
      // A fit that is far off on its own samples need not be measured on others.
      const isHopeless = !steps && (minimax ? !isMet : aim !== undefined && errorAt(loss) > 1.25 * aim);
      const isOnTheWay = judge.exact && !minimax && isMet && freeCount(network) > this.sizeToBeat;
      const error = isHopeless ? Infinity : isOnTheWay ? errorAt(loss) : this.errorOf(network);
      if (error <= limit) rounding = this.roundingOf(network);
      result = { network, error: error + rounding, stopReason, history: [...result.history, ...squares.history] };
      if (result.error <= limit || !isMet) break;
      if (error <= room) continue;
      const isAdded = (minimax || error > 1.1 * room) && this.addWorst(network);
      share *= Math.min(0.99, isAdded ? 1 : (0.98 * (aim ?? room)) / (judge.aim(error, network) ?? error));
    }
    return result;
  }

  refit(
    start: Network,
    move: ShrinkStep["move"],
    earlier: readonly ShrinkStep[] = [],
    fresh = false,
  ): Candidate | null {
    const { network, error } = this.fit(start, { fresh });
    return error <= this.limit ? candidateOf(network, this.goal, move, error, earlier) : null;
  }

  /** A few steps of least squares, to compare trials by. */
  tryOut(start: Network, steps: number): Trained {
    return this.train(start, { steps, damping: Math.min(1e-3, this.roomFor(start)) });
  }

  /** Trains at a `price` for each parameter that is not near 0, as a share of the loss that the limit allows. */
  sparsened(start: Network, price: number, fresh = false): Network {
    this.nodes.provideFor(freeCount(start));
    const fixedDecay = (price * this.roomFor(start)) / (NEAR_ZERO * NEAR_ZERO);
    return this.train(start, {
      steps: STEPS.sparse,
      sparseWidth: NEAR_ZERO,
      fixedDecay,
      damping: fresh ? undefined : 1e-4,
    }).network;
  }

  addWorst(network: Network): boolean {
    this.spend(this.evaluationWork(network));
    return this.nodes.addWorst(network);
  }

  /** With several inputs the samples miss the peaks, so they are searched for and fitted until none is beyond the tolerance. */
  async withPeaksFitted(start: Refit): Promise<Refit> {
    const { problem, metric } = this.workload;
    const [sampler, inputs, { tolerance }] = [samplerOf(problem.formula), this.summary.inputs.length, this.goal];
    if (!sampler || !this.minimax || inputs === 1) return start;
    let current = start;
    for (let round = 0; round < 2 * ROUNDS && current.error <= this.limit; round++) {
      const peaks = await peaksOf(current.network, problem, sampler, metric);
      this.spend(WORK.peaks * inputs);
      if (!(peaks[0]?.error + this.roundingOf(current.network) > (this.limit + tolerance) / 2)) return current;
      const worst = peaks.filter(({ error }) => error > 0.9 * Math.min(this.limit, peaks[0].error)).map(({ at }) => at);
      const samples = await samplesAt(problem, sampler, worst);
      this.found = this.found ? joinSamples(this.found, samples) : samples;
      this.nodes.add(samples);
      const next = this.fit(current.network, { steps: STEPS.levelling });
      current = { ...next, history: [...current.history, ...next.history] };
    }
    return { ...current, error: Math.max(current.error, tolerance * (1 + Number.EPSILON)) };
  }

  /** Trains to the end, under the strongest weight decay that keeps the network within the limit. */
  regularised(start: Network): Refit {
    const largest = Math.max(70, 1.5 * norm(flatten(start)));
    for (let prior = Math.min(PRIORS[0], this.judge.prior); !this.minimax && prior <= PRIORS[1]; prior *= 2) {
      const refit = this.fit(start, { prior });
      if (norm(flatten(refit.network)) > largest) break;
      if (refit.error <= this.limit) return refit;
      if (prior >= this.judge.prior) break;
    }
    const error = this.errorOf(start) + this.roundingOf(start);
    return error <= this.limit ? { network: start, error, stopReason: "target", history: [] } : this.fit(start);
  }

  private evaluationWork(network: Network): number {
    const { holdout, data } = this.workload.problem;
    return 4 * (holdout ?? data).x.rows * (parameterCount(network) + 10);
  }

  /** What float32 adds to the error, if that counts. */
  private roundingOf(network: Network): number {
    if (this.workload.float32) this.spend(WORK.rounding * parameterCount(network));
    return roundingMargin(network, this.workload);
  }

  /** In float64. */
  private errorOf(network: Network): number {
    this.spend(this.evaluationWork(network) * (this.minimax ? 2 : 1));
    const error = this.judge.estimate(network);
    return Number.isNaN(error) ? Infinity : error;
  }

  private train(start: Network, settings: Partial<Schedule> & Pick<RefitOptions, "prior">): Trained {
    const { data } = this.nodes.weightedFor(start);
    const [values, free] = [data.y.data.length, freeCount(start)];
    const prior = settings.prior ?? this.judge.prior;
    const isGrowing = settings.steps !== undefined && !settings.optimizer;
    const isSteep = largestMagnitude(start.layers[0].weights.map(norm)) > STEEP_WEIGHT;
    const wanted: Schedule = {
      optimizer: "lm",
      steps: STEPS.most,
      stallFraction: 2e-3,
      relativeDecay: 1 / (values * prior * prior),
      relativeSteps: this.judge.exact && (isGrowing || isSteep) && !settings.prior && free <= values,
      keepZeros: free < parameterCount(start),
      fixedDecay: this.workload.float32 ? ROUNDING_DECAY : 0,
      ...settings,
    };
    const method = affordable(wanted, free, data, this.judge.exact ? 0 : this.roomFor(start));
    const isSecondOrder = method.optimizer !== "lbfgs";
    // L-BFGS knows no price on parameters.
    const schedule = !isSecondOrder && settings.sparseWidth ? { ...method, steps: 0 } : method;
    const isSmooth = method.optimizer === "lm" && !this.minimax && !schedule.relativeSteps && !hasKinks(start);
    const trained = finish(trainOnProxies(start, data, schedule, isSmooth ? nodeProxies(data, start) : []));
    this.spend(
      WORK.refit + trained.steps * stepCost(isSecondOrder ? "lm" : "lbfgs", free, isSecondOrder ? values : data.x.rows),
    );
    return trained;
  }
}
