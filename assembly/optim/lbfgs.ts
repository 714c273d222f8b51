import { Matrix, Vector } from "../math/storage";
import { axpy, copy, dot, scale } from "../math/vector";
import { Objective } from "./objective";
import { Optimizer, Settings, Stop } from "./optimizer";

const MEMORY = 20;
const SUFFICIENT_DECREASE: f64 = 1e-4;
const CURVATURE: f64 = 0.9;
const TRIALS = 40;

/** Nocedal's limited-memory BFGS, with Lewis and Overton's weak Wolfe search, which copes with kinks. */
@final export class Lbfgs extends Optimizer {
  /** Gradients of the error alone: the decay can change between steps. */
  private gradient: Vector;
  private trialGradient: Vector;
  private trial: Vector;
  private direction: Vector;
  /** The last MEMORY steps s and changes of gradient y, in a ring, with each s·y. */
  private moves: Matrix;
  private changes: Matrix;
  private products: Vector = Vector.zeros(MEMORY);
  private shares: Vector = Vector.zeros(MEMORY);
  private stored: i32 = 0;

  constructor(objective: Objective, settings: Settings) {
    super(objective, settings, settings.steps);
    const size = objective.size;
    this.gradient = Vector.zeros(size);
    this.trialGradient = Vector.zeros(size);
    this.trial = Vector.zeros(size);
    this.direction = Vector.zeros(size);
    this.moves = new Matrix(MEMORY, size);
    this.changes = new Matrix(MEMORY, size);
    this.loss = objective.lossAndGradient(this.position, objective.samples, this.gradient);
  }

  protected round(): f64 {
    const size = this.objective.size,
      decay = this.decay;
    const position = this.position,
      trial = this.trial,
      direction = this.direction;
    this.steps++;
    this.chooseDirection(decay);
    const value = this.loss + decay * this.squaredNorm(position);
    const slope = this.slope(this.gradient, position, decay);
    let length: f64 = this.stored ? 1 : min(1, 1 / sqrt(-slope));
    let low: f64 = 0;
    let high: f64 = Infinity;
    for (let trials = 1; slope < 0 && trials <= TRIALS; trials++) {
      axpy(trial, position, length, direction, size);
      const loss = this.objective.lossAndGradient(trial, this.objective.samples, this.trialGradient);
      const fall = value - loss - decay * this.squaredNorm(trial);
      if (!(fall > -SUFFICIENT_DECREASE * length * slope)) high = length;
      else if (trials < TRIALS / 2 && this.slope(this.trialGradient, trial, decay) < CURVATURE * slope) low = length;
      else {
        this.accept(length, loss, decay);
        return fall / value;
      }
      length = high < Infinity ? (low + high) / 2 : 2 * low;
    }
    // No way down: forget the past once, in case it misleads, and then give up.
    if (this.stored == 0) this.stop = Stop.Converged;
    this.stored = 0;
    return 0;
  }

  /** The objective's derivative along the direction. */
  private slope(gradient: Vector, position: Vector, decay: f64): f64 {
    const size = this.objective.size;
    return dot(gradient, this.direction, size) + 2 * decay * dot(position, this.direction, size);
  }

  /** The two-loop recursion. */
  private chooseDirection(decay: f64): void {
    const size = this.objective.size,
      direction = this.direction;
    axpy(direction, this.gradient, 2 * decay, this.position, size);
    scale(direction, -1, direction, size);
    const oldest = max(0, this.stored - MEMORY);
    for (let age = this.stored - 1; age >= oldest; age--) {
      const k = age % MEMORY;
      this.shares[k] = dot(this.moves.row(k), direction, size) / this.products[k];
      axpy(direction, direction, -this.shares[k], this.changes.row(k), size);
    }
    if (this.stored == 0) return;
    const newest = (this.stored - 1) % MEMORY;
    scale(direction, this.products[newest] / this.squaredNorm(this.changes.row(newest)), direction, size);
    for (let age = oldest; age < this.stored; age++) {
      const k = age % MEMORY;
      const share = this.shares[k] - dot(this.changes.row(k), direction, size) / this.products[k];
      axpy(direction, direction, share, this.moves.row(k), size);
    }
  }

  private accept(length: f64, loss: f64, decay: f64): void {
    const size = this.objective.size;
    const move = this.direction,
      change = this.gradient;
    scale(move, length, move, size);
    axpy(change, this.trialGradient, -1, change, size);
    axpy(change, change, 2 * decay, move, size);
    const product = dot(move, change, size);
    if (product > 0) {
      const k = this.stored++ % MEMORY;
      copy(this.moves.row(k), move, size);
      copy(this.changes.row(k), change, size);
      this.products[k] = product;
    }
    copy(this.position, this.trial, size);
    copy(this.gradient, this.trialGradient, size);
    this.loss = loss;
  }
}
