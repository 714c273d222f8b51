// Forward and backward passes, a chunk of samples at a time. Parameters are in PyTorch's flat order.

import { IDENTITY } from "../math/activations";
import { Integers, roundUpToStrip, Vector } from "../math/storage";
import { fill, multiply } from "../math/vector";
import { Layer } from "./layer";
import { Loss } from "./loss";
import { Samples } from "./samples";


@final @unmanaged export class Network {
  first: Layer;
  last: Layer;
  parameterCount: i32;
  parameters: Vector;
  loss: Loss;
  /** The current chunk's length, in whole strips. */
  width: i32 = 0;

  /** `shape` holds units, activation and whether there are biases, for each layer. */
  constructor(inputs: i32, depth: i32, shape: Integers) {
    const first = new Layer(inputs, shape[0], shape[2] != 0, shape[1], 0);
    let last = first;
    for (let k = 3; k < 3 * depth; k += 3) {
      const layer = new Layer(
        last.units,
        shape[k],
        shape[k + 2] != 0,
        shape[k + 1],
        last.offset + last.units * last.fan,
      );
      layer.input = last.output;
      layer.previous = last;
      last.next = layer;
      last = layer;
    }
    const parameterCount = last.offset + last.units * last.fan;
    this.first = first;
    this.last = last;
    this.parameterCount = parameterCount;
    this.parameters = Vector.zeros(parameterCount);
    this.loss = new Loss(last.output, last.units);
  }

  /** Makes `chunk` current, with the activations' derivatives up to `order`. */
  forward(samples: Samples, chunk: i32, order: i32): void {
    this.width = roundUpToStrip(samples.length(chunk));
    this.first.input = samples.chunk(chunk);
    this.loss.select(samples, chunk, this.width);
    for (let layer: Layer | null = this.first; layer; layer = layer.next) {
      layer.forward(this.parameters, this.width, order);
    }
  }

  /** Fills each layer's `delta` with `factor`/2 times the derivative of the loss, from the residual that it holds. */
  backward(factor: f64): void {
    const last = this.last;
    for (let k = 0; k < last.units; k++) {
      const delta = last.delta.row(k);
      this.loss.slope(delta, k, factor);
      if (last.activation != IDENTITY) multiply(delta, delta, last.slope.row(k), this.width);
    }
    this.propagate();
  }

  /** Fills each layer's `delta` with the derivative of one output's residual. */
  backwardFromOutput(output: i32): void {
    const last = this.last;
    for (let k = 0; k < last.units; k++) {
      if (k == output) multiply(last.delta.row(k), last.slope.row(k), this.loss.root(k), this.width);
      else fill(last.delta.row(k), 0, this.width);
    }
    this.propagate();
  }

  /** Adds the derivative that `backward` took, with respect to the parameters. */
  addGradient(gradient: Vector): void {
    for (let layer: Layer | null = this.first; layer; layer = layer.next) layer.addGradient(gradient, this.width);
  }

  meanLoss(samples: Samples): f64 {
    let sum: f64 = 0;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      this.forward(samples, chunk, 0);
      sum += this.loss.value();
    }
    return samples.floor + sum / samples.values;
  }

  /** Writes the mean loss's gradient, and returns that loss. */
  lossAndGradient(samples: Samples, gradient: Vector): f64 {
    fill(gradient, 0, this.parameterCount);
    let sum: f64 = 0;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      this.forward(samples, chunk, 1);
      sum += this.loss.value();
      this.backward(2 / samples.values);
      this.addGradient(gradient);
    }
    return samples.floor + sum / samples.values;
  }

  /** Writes the outputs, a sample per row. */
  predict(samples: Samples, out: Vector): void {
    const outputs = this.last.units;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      this.forward(samples, chunk, 0);
      const length = samples.length(chunk);
      for (let k = 0; k < outputs; k++) {
        const row = this.last.output.row(k);
        for (let n = 0; n < length; n++) out[n * outputs + k] = row[n];
      }
      out = out.from(length * outputs);
    }
  }

  private propagate(): void {
    let layer = this.last;
    for (let below = layer.previous; below; below = below!.previous) {
      layer.pull(below.delta, below.units, this.parameters, layer.delta, below.slope, this.width);
      layer = below;
    }
  }
}
