// Lawson's iteration towards the least largest error: weighted least squares, where each value's share of the weight is
// multiplied by its error after every few steps. An error here is a residual under the samples' own weights.

import { roundUpToStrip, Vector } from "../math/storage";
import { copy, largestMagnitude } from "../math/vector";
import { LevenbergMarquardt } from "./levenberg-marquardt";
import { Objective } from "./objective";
import { Optimizer, Settings, Stop } from "./optimizer";

const STEPS_PER_ROUND = 2;
/** Keeps a value that is right for now from losing all its weight, since the peaks move. */
const LEAST_SHARE: f64 = 1e-3;
/** The weighted loss of a settled fit is a lower bound on the peak's square. This close, the two have met. */
const LEVEL: f64 = 0.97;
/** A fit that gains less than this share in a round has settled. */
const SETTLED: f64 = 0.003;

/** `loss` is the square of the lowest peak so far, and `position` is where that was. The samples must be weighted. */
@final export class Lawson extends Optimizer {
  private inner: LevenbergMarquardt;
  /** The square roots of the shares, whose mean square is 1. */
  private roots: Vector;
  private errors: Vector;

  constructor(objective: Objective, settings: Settings) {
    super(objective, settings, settings.steps);
    const count = objective.residualCount;
    const unstoppable = new Settings(
      settings.steps,
      settings.fixedDecay,
      settings.relativeDecay,
      settings.learnsPrior,
      -1,
      0,
      0,
      settings.damping,
      0,
      0,
      0,
      settings.relativeSteps,
      settings.sparseWidth,
    );
    this.inner = new LevenbergMarquardt(objective, unstoppable);
    this.roots = Vector.zeros(count);
    this.errors = Vector.zeros(count);
    for (let i = 0; i < count; i++) this.roots[i] = 1;
    this.measure();
  }

  protected round(): f64 {
    const inner = this.inner;
    this.reweight();
    inner.restart();
    const before = inner.loss;
    inner.advance(STEPS_PER_ROUND);
    this.steps = inner.steps;
    this.measure();
    const fall = 1 - inner.loss / before;
    const settled = fall > 0 && fall < SETTLED;
    if (settled && inner.loss > LEVEL * this.loss) this.stop = Stop.Converged;
    else if (settled && this.settings.patience > 0 && inner.loss > this.settings.targetLoss) this.stop = Stop.Stalled;
    return 0;
  }

  private measure(): void {
    const count = this.objective.residualCount;
    for (let i = 0; i < count; i++) this.errors[i] = abs(this.inner.residuals[i]) / this.roots[i];
    const peak = largestMagnitude(this.errors, count);
    if (!(peak * peak < this.loss)) return;
    this.loss = peak * peak;
    copy(this.position, this.inner.position, this.objective.size);
  }

  private reweight(): void {
    const samples = this.objective.samples,
      roots = this.roots,
      errors = this.errors;
    let total: f64 = 0;
    for (let i = 0, count = this.objective.residualCount; i < count; i++) total += roots[i] * roots[i] * errors[i];
    if (!(total > 0)) return;
    let at = 0;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      const width = roundUpToStrip(samples.length(chunk));
      for (let k = 0; k < samples.outputs; k++) {
        const weights = samples.rootWeights(chunk, k);
        for (let n = 0; n < width; n++, at++) {
          const root = sqrt(max(LEAST_SHARE, (roots[at] * roots[at] * errors[at] * samples.values) / total));
          weights[n] *= root / roots[at];
          roots[at] = root;
        }
      }
    }
  }
}
