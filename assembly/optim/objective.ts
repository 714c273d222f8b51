import { Integers, roundUpToStrip, Vector } from "../math/storage";
import { areSame, copy, fill } from "../math/vector";
import { Network } from "../net/network";
import { Samples } from "../net/samples";

/** A network's error as a function of its free parameters. The others keep the values they have. */
@final @unmanaged export class Objective {
  /** Free parameters. */
  size: i32;
  /** Each parameter's place among the free ones, or −1. */
  slots: Integers;
  private wholeGradient: Vector;
  /** Where `residuals` last made the passes, which the network may have kept. */
  private visited: Vector;

  /** Parameters that are exactly 0 stay so if `keepZeros`. */
  constructor(
    public network: Network,
    public samples: Samples,
    keepZeros: bool,
  ) {
    const slots = Integers.zeros(network.parameterCount);
    let size = 0;
    for (let p = 0; p < network.parameterCount; p++) slots[p] = keepZeros && network.parameters[p] == 0 ? -1 : size++;
    this.size = size;
    this.slots = slots;
    this.visited = Vector.zeros(size);
    this.wholeGradient = Vector.zeros(network.parameterCount);
  }


  @inline get allFree(): bool {
    return this.size == this.network.parameterCount;
  }

  /** Picks the free entries out of a vector over all parameters. */
  restrict(out: Vector, whole: Vector): void {
    for (let p = 0; p < this.network.parameterCount; p++) if (this.slots[p] >= 0) out[this.slots[p]] = whole[p];
  }

  moveTo(position: Vector): void {
    const parameters = this.network.parameters;
    if (this.allFree) copy(parameters, position, this.size);
    else
      for (let p = 0; p < this.network.parameterCount; p++)
        if (this.slots[p] >= 0) parameters[p] = position[this.slots[p]];
  }

  /** As `moveTo`. True if every chunk's forward pass is still at hand. */
  returnTo(position: Vector): bool {
    this.moveTo(position);
    const isKept = this.network.keeps == this.samples && areSame(position, this.visited, this.size);
    copy(this.visited, position, this.size);
    return isKept;
  }

  /** Makes a chunk current, with its slopes and the loss's value. */
  visit(chunk: i32, isKept: bool): void {
    if (isKept) this.network.select(this.samples, chunk);
    else this.network.forward(this.samples, chunk, 1);
    this.network.loss.value();
  }

  /** The mean loss on `samples`, and its gradient. */
  lossAndGradient(position: Vector, samples: Samples, gradient: Vector): f64 {
    this.moveTo(position);
    if (this.allFree) return this.network.lossAndGradient(samples, gradient);
    const loss = this.network.lossAndGradient(samples, this.wholeGradient);
    this.restrict(gradient, this.wholeGradient);
    return loss;
  }

  /** Writes the residuals, by chunk and then by output, and returns the mean loss. */
  residuals(position: Vector, out: Vector): f64 {
    const network = this.network,
      samples = this.samples;
    this.moveTo(position);
    copy(this.visited, position, this.size);
    let sum: f64 = 0;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      network.forward(samples, chunk, i32(network.keeps == samples));
      sum += network.loss.value();
      for (let k = 0; k < samples.outputs; k++) {
        copy(out, network.loss.residual.row(k), network.width);
        out = out.from(network.width);
      }
    }
    return samples.floor + sum / samples.values;
  }

  /** How many numbers `residuals` writes, padding included. */
  @inline get residualCount(): i32 {
    return roundUpToStrip(this.samples.count) * this.samples.outputs;
  }

  /** out = Jᵀ·residuals, with the Jacobian taken at `position`. */
  pullBack(out: Vector, position: Vector, residuals: Vector): void {
    const network = this.network,
      samples = this.samples;
    const isKept = this.returnTo(position);
    fill(this.wholeGradient, 0, network.parameterCount);
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      this.visit(chunk, isKept);
      for (let k = 0; k < samples.outputs; k++) {
        copy(network.loss.residual.row(k), residuals, network.width);
        residuals = residuals.from(network.width);
      }
      network.backward(1);
      network.addGradient(this.wholeGradient);
    }
    this.restrict(out, this.wholeGradient);
  }
}
