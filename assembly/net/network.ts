// Forward and backward passes, a chunk of samples at a time. Parameters are in PyTorch's flat order.

import { Integers, roundUpToStrip, STRIDE, Vector } from "../math/storage";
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
  /** The samples whose chunks each have rows of their own. */
  keeps: Samples | null = null;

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
    this.loss = new Loss(last.units);
  }

  /** Gives each chunk of `samples` its own rows, if they take at most `bytes`. */
  keep(samples: Samples, bytes: f64): void {
    let rows: f64 = 0;
    for (let layer: Layer | null = this.first; layer; layer = layer.next) rows += layer.rows;
    // A single chunk's passes cost less than setting up room for them.
    this.keeps = samples.chunks > 1 && 8 * STRIDE * rows * samples.chunks <= bytes ? samples : null;
    for (let layer: Layer | null = this.first; layer && this.keeps; layer = layer.next) layer.keep(samples.chunks + 1);
  }

  /** Makes `chunk` current. If its samples are kept, the rows are as its last passes left them. */
  select(samples: Samples, chunk: i32): void {
    const keeps = this.keeps;
    this.width = roundUpToStrip(samples.length(chunk));
    this.first.input = samples.chunk(chunk);
    for (let layer: Layer | null = this.first; layer; layer = layer.next)
      layer.select(keeps == samples ? chunk + 1 : 0);
    this.loss.select(samples, chunk, this.last.output, this.width);
  }

  /** Makes `chunk` current, with the activations' derivatives up to `order`. */
  forward(samples: Samples, chunk: i32, order: i32): void {
    this.select(samples, chunk);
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
      if (!last.isLinear) multiply(delta, delta, last.slope.row(k), this.width);
    }
    this.propagate();
  }

  /** Fills each layer's `delta` with the derivative of one output's residual. */
  backwardFromOutput(output: i32): void {
    const last = this.last;
    for (let k = 0; k < last.units; k++) this.loss.rootEntry(last.delta.row(k), k, output, last.slope.row(k));
    this.propagate();
  }

  /** After `backward` with the same factor, multiplies each layer's `curvature` by the loss's slope in its outputs. */
  bend(factor: f64, scratch: Vector): void {
    const last = this.last,
      width = this.width;
    for (let k = 0; k < last.units; k++) {
      this.loss.slope(scratch, k, factor);
      multiply(last.curvature.row(k), last.curvature.row(k), scratch, width);
    }
    for (let above = last; above.previous; above = above.previous!) {
      const curvature = above.previous!.curvature;
      above.pull(curvature, above.inputs, this.parameters, above.delta, curvature, width);
    }
  }

  /** Adds the derivative that `backward` took, with respect to the parameters. */
  addGradient(gradient: Vector): void {
    for (let layer: Layer | null = this.first; layer; layer = layer.next)
      layer.addGradient(gradient, layer.delta, this.width);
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
