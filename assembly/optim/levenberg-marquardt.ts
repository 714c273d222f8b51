// Levenberg–Marquardt with identity damping in the metric of step-metric.ts. A step that the linear model predicted badly is corrected with the
// same factorisation, from the residuals where it landed. That is geodesic acceleration (Transtrum and Sethna)
// with the step itself as the finite difference, and it follows the curved valleys of a sloppy fit.

import { Vector } from "../math/storage";
import { axpy, copy, scale } from "../math/vector";
import { LinearModel } from "./linear-model";
import { Objective } from "./objective";
import { Optimizer, Settings, Stop } from "./optimizer";
import { ParameterSpace } from "./parameter-space";
import { ResidualSpace } from "./residual-space";
import { StepMetric } from "./step-metric";

const LEAST_DAMPING: f64 = 1e-18;
/** A step that gains this share of what was predicted needs no correction. */
const GOOD_GAIN: f64 = 0.75;
const CORRECTIONS = 2;
/** A trial's forward pass serves the next step, if it stays in the second-level cache. */
const KEPT_BYTES: f64 = 300e3;
/** A predicted fall below this fraction of the objective is lost in rounding. */
const RESOLUTION: f64 = 1e-15;
/** An error this small, in standardised units, is an exact fit. */
const EXACT: f64 = 1e-30;

/** A point and its residuals. */
@final @unmanaged class Point {
  position: Vector;
  residuals: Vector;
  loss: f64 = Infinity;

  constructor(
    private objective: Objective,
    private metric: StepMetric,
  ) {
    this.position = Vector.zeros(objective.size);
    this.residuals = Vector.zeros(objective.residualCount);
  }

  moveTo(from: Vector, step: Vector): void {
    copy(this.position, step, this.objective.size);
    this.metric.stretch(this.position);
    axpy(this.position, from, 1, this.position, this.objective.size);
    this.loss = this.objective.residuals(this.position, this.residuals);
  }
}

/** A round is one trial step, accepted or not. */
@final export class LevenbergMarquardt extends Optimizer {
  private model: LinearModel;
  private metric: StepMetric;
  private damping: f64;
  private growth: f64 = 2;
  private moved: bool = true;
  /** As `Objective.residuals` lays them out. */
  residuals: Vector;
  private step: Vector;
  private correction: Vector;
  private pull: Vector;
  private trial: Point;
  private corrected: Point;

  constructor(objective: Objective, settings: Settings) {
    super(objective, settings, settings.steps);
    this.damping = settings.damping;
    const metric = new StepMetric(objective, settings.relativeSteps, settings.sparseWidth);
    this.metric = metric;
    objective.network.keep(objective.samples, KEPT_BYTES);
    const isPlain =
      objective.allFree && !settings.relativeSteps && settings.sparseWidth == 0 && !objective.samples.classifies;
    this.model =
      isPlain && ResidualSpace.cost(objective) < ParameterSpace.cost(objective)
        ? <LinearModel>new ResidualSpace(objective)
        : <LinearModel>new ParameterSpace(objective, metric);
    this.residuals = Vector.zeros(objective.residualCount);
    this.step = Vector.zeros(objective.size);
    this.correction = Vector.zeros(objective.size);
    this.pull = Vector.zeros(objective.size);
    this.trial = new Point(objective, metric);
    this.corrected = new Point(objective, metric);
    this.restart();
  }

  /** Takes the residuals afresh, as it must after the samples' weights have changed. */
  restart(): void {
    this.loss = this.objective.residuals(this.position, this.residuals);
    this.moved = true;
    this.stop = Stop.Running;
  }

  inherit(earlier: Optimizer): void {
    this.damping = min(this.damping, changetype<LevenbergMarquardt>(earlier).damping);
  }

  protected round(): f64 {
    const size = this.objective.size,
      values = this.objective.samples.values;
    const decay = this.decay,
      position = this.position;
    this.steps++;
    if (this.moved) {
      this.metric.moveTo(position);
      this.model.linearise(position);
    }
    this.moved = false;
    if (!this.model.damp((this.damping + decay) * values)) return this.reject();

    scale(this.pull, decay / (this.damping + decay), position, size);
    this.metric.unstretch(this.pull);
    const predictedFall = this.model.firstStep(this.step, this.residuals, this.pull) / values;
    this.trial.moveTo(position, this.step);
    const penalty = decay * this.metric.penalty(position);
    const value = this.loss + penalty;
    const expected = predictedFall + penalty - decay * this.metric.penalty(this.trial.position);
    // Only squared error has residuals that mean the same from one point to the next.
    const corrections = this.objective.samples.classifies ? 0 : CORRECTIONS;
    for (let i = 0; i < corrections && value - this.valueAt(this.trial) < GOOD_GAIN * expected; i++)
      if (!this.correct()) break;

    const fall = value - this.valueAt(this.trial);
    if (this.loss < EXACT || abs(expected) < RESOLUTION * value) this.stop = Stop.Converged;
    if (!(fall > 0)) return this.reject();
    copy(position, this.trial.position, size);
    copy(this.residuals, this.trial.residuals, this.objective.residualCount);
    this.loss = this.trial.loss;
    this.moved = true;
    // Nielsen's update: smooth in the gain, so the damping does not see-saw.
    const surprise = (2 * fall) / expected - 1;
    this.damping = max(this.damping * max(1.0 / 3, min(2, 1 - surprise * surprise * surprise)), LEAST_DAMPING);
    this.growth = 2;
    return fall / value;
  }

  private valueAt(point: Point): f64 {
    return point.loss + this.decay * this.metric.penalty(point.position);
  }

  /** Replaces the trial point if its correction is better. */
  private correct(): bool {
    const size = this.objective.size;
    axpy(this.pull, this.pull, 1, this.step, size);
    this.model.laterStep(this.correction, this.trial.residuals, this.pull, this.position);
    if (!(this.squaredNorm(this.correction) < this.squaredNorm(this.step))) return false;
    const corrected = this.corrected;
    corrected.moveTo(this.trial.position, this.correction);
    if (!(this.valueAt(corrected) < this.valueAt(this.trial))) return false;
    this.corrected = this.trial;
    this.trial = corrected;
    copy(this.step, this.correction, size);
    return true;
  }

  private reject(): f64 {
    this.damping *= this.growth;
    this.growth *= 2;
    if (this.damping > 1e30) this.stop = Stop.Converged;
    return 0;
  }
}
