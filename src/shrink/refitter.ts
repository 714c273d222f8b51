// Refitting within a budget of work. The budget counts operations, never time, so that a seed repeats.

import { outputsOf } from "../engine/passes.ts";
import { finish, type Schedule, type Trained, training } from "../engine/training.ts";
import type { Summary } from "../fit/architecture.ts";
import { estimate } from "../fit/criterion.ts";
import { deviationsOf, judgedSamples } from "../fit/error.ts";
import { stepCost, subsample } from "../fit/train.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import { flatten, type Network, parameterCount, type Scaling } from "../model/network.ts";
import { noScaling, withScaling } from "../model/scaling.ts";
import { largestMagnitude, norm, sum } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { type Candidate, candidateOf, type Goal, type ShrinkStep } from "./goal.ts";

const MOST_SAMPLES = 2048;
/** Data further from 0 than this many deviations stays centred, or it could not be fitted. */
const FAR = 30;
/** Larger problems are refitted by L-BFGS. */
const LARGEST_FOR_LM = 600;
const MOST_STEPS = 400;
/** What copying, checking and choosing cost around each refit, in the units of `stepCost`. */
const OVERHEAD = 1.2e6;

export class Refitter {
  readonly goal: Goal;
  readonly problem: Problem;
  readonly data: Dataset;
  readonly summary: Summary;
  /** Without centring where that is possible, since folding a centre in would bring removed biases back. */
  readonly scaling: Scaling;
  /** The class error to reach: a little under the tolerance, since other dense points would give a little more. */
  private readonly limit: number;
  private readonly exact: boolean;
  private budget: number;

  constructor(workload: Workload, goal: Goal, budget: number) {
    const { data, summary } = trainingSet(workload, goal.noise);
    const centre = ({ mean, deviation }: Summary["inputs"][number]): number =>
      Math.abs(mean) > FAR * deviation ? mean : 0;
    this.goal = goal;
    this.problem = workload.problem;
    this.data = data.x.rows > 2 * MOST_SAMPLES ? subsample(data, MOST_SAMPLES) : data;
    this.summary = summary;
    this.scaling = {
      inputMean: summary.inputs.map(centre),
      inputScale: summary.inputs.map(({ deviation }) => deviation || 1),
      outputMean: summary.outputs.map(centre),
      outputScale: deviationsOf(judgedSamples(workload.problem).y),
    };
    this.limit = goal.criterion.tolerance * (!this.problem.holdout ? 1 : data.x.columns === 1 ? 0.985 : 0.95);
    this.exact = this.problem.holdout !== null && goal.noise === 0;
    this.budget = budget;
  }

  get exhausted(): boolean {
    return this.budget <= 0;
  }

  /** The same function in the form that the search works on. */
  adopt(network: Network): Network {
    const own = network.scaling ?? noScaling(network);
    const keepsOutputs = network.layers.at(-1)!.activation !== "identity";
    const { layers, scaling } = withScaling(network, {
      ...this.scaling,
      ...(keepsOutputs && { outputMean: own.outputMean, outputScale: own.outputScale }),
    });
    return {
      ...network,
      scaling,
      layers: layers.map((layer) => ({ ...layer, biases: layer.biases ?? layer.weights.map(() => 0) })),
    };
  }

  /** Trains the nonzero parameters until the network is within the tolerance, or clearly will not get there. */
  refit(start: Network, move: ShrinkStep["move"], earlier: readonly ShrinkStep[] = []): Candidate | null {
    const fresh = move === "restart";
    let network = start;
    let aim = this.aimFor(start);
    let error = Infinity;
    for (let round = 0; round < 3; round++, aim *= Math.min(0.95, this.limit / error)) {
      const target =
        this.exact || this.data === this.problem.data ? { targetLoss: aim * aim, patience: fresh ? 60 : 30 } : {};
      const trained = this.train(network, this.data, { ...target, damping: fresh && round === 0 ? 0.3 : 1e-6 });
      network = trained.network;
      // Dense points cannot redeem a fit that is far off on its own samples.
      const hopeless =
        this.exact && this.goal.criterion.metric === "nrmse" && round === 0 && trained.loss > 4 * aim * aim;
      error = this.errorOf(network, hopeless);
      if (error <= this.limit || trained.stopReason !== "target") break;
    }
    if (this.goal.criterion.metric !== "nrmse" && error > this.limit && error < 2.5 * this.limit)
      [network, error] = this.levelErrors(network);
    return error <= this.limit ? candidateOf(network, this.goal, move, error, earlier) : null;
  }

  /** Trains to the end, under the strongest weight decay that keeps the network within the tolerance. */
  settle(candidate: Candidate): Candidate {
    const largest = Math.max(70, 1.5 * norm(flatten(candidate.network)));
    for (const priorDeviation of [5, 10, 20, 40, 80, 160, 320]) {
      const { network } = this.train(
        candidate.network,
        this.data,
        { damping: 1e-6, stallFraction: 1e-4 },
        priorDeviation,
      );
      const error = this.errorOf(network);
      if (norm(flatten(network)) > largest) break;
      if (error <= this.limit)
        return candidateOf(network, this.goal, candidate.steps.at(-1)!.move, error, candidate.steps.slice(0, -1));
    }
    return candidate;
  }

  spend(work: number): void {
    this.budget -= work;
  }

  /** The training NRMSE at which the class error should be within the limit. */
  private aimFor(network: Network): number {
    const scales = network.scaling!.outputScale;
    if (this.goal.criterion.metric !== "nrmse") return this.limit / (2 * largestMagnitude(scales));
    const spare = this.problem.holdout ? 1 : 1 - freeCount(network) / this.data.y.data.length;
    return (
      this.limit *
      Math.max(0.1, spare) *
      Math.min(...scales.map((scale, k) => Math.abs(this.scaling.outputScale[k] / scale)))
    );
  }

  private errorOf(network: Network, hopeless = false): number {
    this.spend(4 * judgedSamples(this.problem).x.rows * (parameterCount(network) + 10));
    const error = hopeless ? Infinity : estimate(network, this.problem, this.goal.criterion.metric);
    return Number.isNaN(error) ? Infinity : error;
  }

  private train(
    start: Network,
    data: Dataset,
    settings: Partial<Schedule>,
    priorDeviation = this.exact ? 300 : 10,
  ): Trained {
    const values = data.y.data.length;
    const free = freeCount(start);
    const keepZeros = free < parameterCount(start);
    const optimizer = Math.min(free, keepZeros ? free : values) > LARGEST_FOR_LM ? "lbfgs" : "lm";
    const relativeDecay = 1 / (values * priorDeviation * priorDeviation);
    const trained = finish(
      training(start, data, {
        optimizer,
        steps: MOST_STEPS,
        stallFraction: 2e-3,
        relativeDecay,
        keepZeros,
        ...settings,
      }),
    );
    this.spend(OVERHEAD + trained.steps * stepCost(optimizer, free, values));
    return trained;
  }

  /** Lawson's way to the least largest error: samples are repeated in proportion to their errors so far. */
  private levelErrors(start: Network): [Network, number] {
    const { x, y } = this.data;
    let network = start;
    let error = Infinity;
    let weights = new Float64Array(x.rows).fill(1);
    for (let round = 0; round < 8 && error > this.limit; round++) {
      const gaps = outputsOf(network, x).data.map((value, i) => value - y.data[i]);
      weights = weights.map(
        (weight, n) =>
          weight * (0.05 * this.limit + largestMagnitude(gaps.subarray(n * y.columns, (n + 1) * y.columns))),
      );
      const share = x.rows / sum(weights);
      let owed = 0.5;
      const picked = Array.from(weights).flatMap((weight, n) => {
        const copies = Math.floor((owed += weight * share));
        owed -= copies;
        return Array.from({ length: copies }, () => n);
      });
      if (picked.length === 0) break;
      network = this.train(network, pickSamples(this.data, picked), { damping: 1e-6, steps: 20 }).network;
      error = this.errorOf(network);
    }
    return [network, error];
  }
}

function freeCount(network: Network): number {
  return flatten(network).filter((value) => value !== 0).length;
}
