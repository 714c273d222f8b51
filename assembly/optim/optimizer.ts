// Every optimiser minimises  mean loss + decay·|θ|²,  a round at a time, so that the host can pause it.

import { Vector } from "../math/storage";
import { dot } from "../math/vector";
import { Samples } from "../net/samples";
import { Objective } from "./objective";

/** In the order of `STOP_REASONS` in src/engine/training.ts. */
export enum Stop {
  Running,
  Steps,
  Converged,
  Stalled,
  Target,
  Diverged,
  Misled,
}

/** Rounds over which progress is judged. */
const WINDOW = 10;
/** Without a least variance, a learnt prior could pull every weight to 0. */
const NARROWEST_PRIOR: f64 = 0.5;


@final @unmanaged export class Settings {
  constructor(
    public steps: i32,
    /** decay = fixedDecay + relativeDecay·(the current error) */
    public fixedDecay: f64,
    public relativeDecay: f64,
    /** Divides `relativeDecay` by the parameters' mean square, so that the prior's width is learnt too. */
    public learnsPrior: bool,
    /** Stop at this error. */
    public targetLoss: f64,
    /** Stop when a window of rounds lowers the objective by less than this fraction. */
    public stallFraction: f64,
    /** If not 0, also stop when this many windows like the last would not reach the target. */
    public patience: f64,
    /** Levenberg–Marquardt's at its first step. */
    public damping: f64,
    public learningRate: f64,
    public batchSize: i32,
    public seed: f64,
    /** For Levenberg–Marquardt: see step-metric.ts. */
    public relativeSteps: bool,
    public sparseWidth: f64,
  ) {}
}

export abstract class Optimizer {
  position: Vector;
  /** The mean loss, without the decay. */
  loss: f64 = Infinity;
  steps: i32 = 0;
  stop: Stop = Stop.Running;
  /** `loss` after each round. */
  history: Vector;
  rounds: i32 = 0;
  private progress: f64 = 0;
  private check: Samples | null = null;
  private slack: f64 = 0;
  private roundsPerCheck: i32 = 0;

  constructor(
    public objective: Objective,
    public settings: Settings,
    mostRounds: i32,
  ) {
    const position = Vector.zeros(objective.size + 1);
    objective.restrict(position, objective.network.parameters);
    this.position = position;
    this.history = Vector.zeros(mostRounds);
  }

  /** Takes at least one step, and returns the fraction by which the objective fell. */
  protected abstract round(): f64;

  /** Carries on from an optimiser of the same kind, which worked on other samples. */
  inherit(_earlier: Optimizer): void {}

  /** Stop when the error on `check` differs from that on the objective's own samples by over `slack` times the latter. */
  watch(check: Samples, slack: f64, rounds: i32): void {
    this.check = check;
    this.slack = slack;
    this.roundsPerCheck = rounds;
  }

  /** The error at `position`, to which the network has been moved. */
  protected currentLoss(): f64 {
    return this.loss;
  }

  private isMisled(): bool {
    const check = this.check,
      objective = this.objective;
    if (!check || this.rounds % this.roundsPerCheck != 0) return false;
    objective.moveTo(this.position);
    const own = this.currentLoss();
    return !(abs(objective.network.meanLoss(check) - own) <= this.slack * own);
  }

  get decay(): f64 {
    return this.decayAt(this.loss);
  }

  protected decayAt(loss: f64): f64 {
    const settings = this.settings;
    const width = settings.learnsPrior ? NARROWEST_PRIOR + this.squaredNorm(this.position) / this.objective.size : 1;
    // Squared error estimates the noise. Cross-entropy has no such scale, and counts as squared error does for a variance of ½.
    const samples = this.objective.samples;
    return settings.fixedDecay + (settings.relativeDecay * (samples.classifies ? samples.outputs / 2.0 : loss)) / width;
  }

  protected squaredNorm(x: Vector): f64 {
    return dot(x, x, this.objective.size);
  }

  /** Runs up to `rounds` rounds, and leaves the network at the position reached. */
  advance(rounds: i32): Stop {
    const settings = this.settings;
    for (; rounds > 0 && this.stop == Stop.Running; rounds--) {
      if (this.loss <= settings.targetLoss) this.stop = Stop.Target;
      else if (this.steps >= settings.steps) this.stop = Stop.Steps;
      else if (this.isMisled()) this.stop = Stop.Misled;
      if (this.stop != Stop.Running) break;
      this.progress += this.round();
      this.history[this.rounds++] = this.loss;
      if (!isFinite(this.loss)) this.stop = Stop.Diverged;
      else if (this.stop == Stop.Running && this.rounds % WINDOW == 0) {
        const needed = settings.patience > 0 ? NativeMath.log(this.loss / settings.targetLoss) / settings.patience : 0;
        if (this.progress > 0 && this.progress < max(settings.stallFraction, needed)) this.stop = Stop.Stalled;
        this.progress = 0;
      }
    }
    this.objective.moveTo(this.position);
    return this.stop;
  }
}
