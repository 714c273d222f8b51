import { add, addProduct, both, div, mul, sub } from "../math/lanes";
import { shuffle } from "../math/random";
import { Integers, Vector } from "../math/storage";
import { Samples } from "../net/samples";
import { Objective } from "./objective";
import { Optimizer, Settings } from "./optimizer";

const BETA1: f64 = 0.9;
const BETA2: f64 = 0.999;
const EPSILON: f64 = 1e-8;
/** Keeps a dead unit's fading moments out of the subnormal range, where arithmetic is slow. */
const TINY: f64 = 1e-200;

/** Kingma and Ba's Adam. A round is one pass over the data, reshuffled if it is in minibatches. */
@final export class Adam extends Optimizer {
  private gradient: Vector;
  private mean: Vector;
  private square: Vector;
  private beta1Power: f64 = 1;
  private beta2Power: f64 = 1;
  private batch: Samples | null = null;
  private order: Integers | null = null;

  constructor(objective: Objective, settings: Settings) {
    super(objective, settings, settings.steps / ((objective.samples.count - 1) / settings.batchSize + 1) + 1);
    const samples = objective.samples;
    this.gradient = Vector.zeros(objective.size + 1);
    this.mean = Vector.zeros(objective.size + 1);
    this.square = Vector.zeros(objective.size + 1);
    if (settings.batchSize < samples.count) {
      this.batch = new Samples(
        settings.batchSize,
        samples.inputs,
        samples.outputs,
        samples.weighted,
        samples.classifies,
      );
      this.order = Integers.range(samples.count);
    }
  }

  inherit(earlier: Optimizer): void {
    const adam = changetype<Adam>(earlier);
    this.mean = adam.mean;
    this.square = adam.square;
    this.beta1Power = adam.beta1Power;
    this.beta2Power = adam.beta2Power;
  }

  /** `loss` is from before the last step. */
  protected currentLoss(): f64 {
    return this.objective.network.meanLoss(this.objective.samples);
  }

  protected round(): f64 {
    const samples = this.objective.samples;
    const batch = this.batch;
    if (!batch) {
      this.loss = this.step(samples);
      return 0;
    }
    const settings = this.settings;
    const order = this.order!;
    shuffle(order, samples.count, settings.seed, f64(this.rounds) * samples.count);
    let sum: f64 = 0;
    let seen = 0;
    while (seen < samples.count && this.steps < settings.steps) {
      batch.gather(samples, order, seen, min(settings.batchSize, samples.count - seen));
      sum += batch.count * this.step(batch);
      seen += batch.count;
    }
    this.loss = sum / seen;
    return 0;
  }

  /** Returns the error on `samples` before the step. */
  private step(samples: Samples): f64 {
    const position = this.position,
      gradient = this.gradient,
      mean = this.mean,
      square = this.square;
    const loss = this.objective.lossAndGradient(position, samples, gradient);
    this.steps++;
    this.beta1Power = this.beta1Power > TINY ? this.beta1Power * BETA1 : 0;
    this.beta2Power = this.beta2Power > TINY ? this.beta2Power * BETA2 : 0;
    const correction = sqrt(1 - this.beta2Power);
    const rate = both((this.settings.learningRate * correction) / (1 - this.beta1Power));
    const epsilon = both(EPSILON * correction);
    const pull = both(2 * this.decayAt(loss));
    for (let p = 0, size = this.objective.size; p < size; p += 2) {
      const g = addProduct(gradient.pair(p), pull, position.pair(p));
      const m = addProduct(mul(both(BETA1), mean.pair(p)), both(1 - BETA1), g);
      const v = addProduct(mul(both(BETA2), square.pair(p)), both(1 - BETA2), mul(g, g));
      mean.setPair(p, v128.and(m, f64x2.gt(f64x2.abs(m), both(TINY))));
      square.setPair(p, v128.and(v, f64x2.gt(v, both(TINY))));
      position.setPair(p, sub(position.pair(p), div(mul(rate, m), add(f64x2.sqrt(v), epsilon))));
    }
    return loss;
  }
}
