// The Hessian times a vector, without the Hessian (Pearlmutter). With V the vector's part for a layer, δ and bend as in
// hessian.ts, and d for a change along the vector:
//
//   forward    dz = V·a + W·da;   the next da = σ′ ⊙ dz
//   backward   the layer's part of the product = dδ·aᵀ + δ·daᵀ;   the dδ below = σ′ ⊙ (Wᵀdδ + Vᵀδ) + bend ⊙ dz
//
// The terms in δ and bend are those that the Gauss–Newton matrix lacks.

import { progress, Task } from "../math/progress";
import { Rows, Vector } from "../math/storage";
import { addProducts, axpy, dot, fill, multiply } from "../math/vector";
import { Layer } from "./layer";
import { Network } from "./network";
import { OutputCurvature } from "./output-curvature";
import { Samples } from "./samples";

/** The passes that do not depend on the vector are kept, if they take no more. */
const KEPT_BYTES: f64 = 128e6;


@final @unmanaged export class Products {
  private outputs: OutputCurvature;
  /** For each layer, its dz and then its da. */
  private tangents: Rows;
  private change: Rows;
  private changeBelow: Rows;
  private scratch: Rows;
  private isPrepared: bool = false;

  constructor(
    private network: Network,
    private samples: Samples,
  ) {
    let units = 0,
      widest = 0;
    for (let layer: Layer | null = network.first; layer; layer = layer.next) {
      units += layer.units;
      widest = max(widest, layer.units);
    }
    this.outputs = new OutputCurvature(network);
    this.tangents = Rows.zeros(2 * units);
    this.change = Rows.zeros(widest);
    this.changeBelow = Rows.zeros(widest);
    this.scratch = Rows.zeros(widest);
    network.keep(samples, KEPT_BYTES);
  }

  /** The Gauss–Newton matrix if `outer`, plus the rest of the Hessian if `inner`. */
  times(out: Vector, vector: Vector, outer: bool, inner: bool): void {
    const network = this.network,
      samples = this.samples;
    const factor = 2 / samples.values;
    fill(out, 0, network.parameterCount);
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      if (this.isPrepared) network.select(samples, chunk);
      else network.forward(samples, chunk, 2);
      network.loss.value();
      if (!this.isPrepared && (inner || network.keeps)) {
        network.backward(factor);
        network.bend(factor, this.scratch.row(0));
      }
      this.outputs.take(outer ? factor : 0, inner);
      this.addChunk(out, vector, this.pushForward(vector), inner);
    }
    this.isPrepared = network.keeps != null;
  }

  /** Writes the Gauss–Newton matrix's trace for each layer: Σ |δ|²·|a|², over samples and columns of S. */
  outerTraces(out: Vector): void {
    const network = this.network,
      samples = this.samples;
    let depth = 0;
    for (let layer: Layer | null = network.first; layer; layer = layer.next) depth++;
    const inputNorms = Rows.zeros(depth);
    const deltaNorms = this.scratch.row(0);
    this.isPrepared = false;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      progress(Task.Samples, chunk, samples.chunks);
      network.forward(samples, chunk, 1);
      network.loss.value();
      for (let k = 0; k < samples.outputs; k++) {
        network.backwardFromOutput(k);
        let l = 0;
        for (let layer: Layer | null = network.first; layer; layer = layer.next, l++) {
          if (k == 0) squaredNorms(inputNorms.row(l), layer.input, layer.fan, network.width);
          squaredNorms(deltaNorms, layer.delta, layer.units, network.width);
          out[l] += (2 / samples.values) * dot(deltaNorms, inputNorms.row(l), network.width);
        }
      }
    }
  }

  /** Returns the last layer's dz. */
  private pushForward(vector: Vector): Rows {
    const parameters = this.network.parameters,
      width = this.network.width;
    let dz = this.tangents;
    for (let layer = this.network.first; ; layer = layer.next!) {
      const units = layer.units;
      layer.weigh(dz, vector, width);
      if (layer.previous) {
        layer.push(this.scratch, parameters, dz.from(-layer.inputs), 0, layer.inputs, width);
        for (let k = 0; k < units; k++) axpy(dz.row(k), dz.row(k), 1, this.scratch.row(k), width);
      }
      if (!layer.next) break;
      for (let k = 0; k < units; k++) multiply(dz.row(units + k), layer.slope.row(k), dz.row(k), width);
      dz = dz.from(2 * units);
    }
    return dz;
  }

  private addChunk(out: Vector, vector: Vector, dz: Rows, inner: bool): void {
    const parameters = this.network.parameters,
      width = this.network.width;
    let change = this.change,
      next = this.changeBelow;
    this.outputs.times(change, dz);
    let layer = this.network.last;
    for (let below = layer.previous; below; below = below!.previous) {
      const units = below.units;
      layer.addGradient(out, change, width);
      layer.pull(next, units, parameters, change, below.slope, width);
      dz = dz.from(-2 * units);
      if (inner) {
        layer.addToWeights(out, layer.delta, dz.from(units), width);
        layer.pull(this.scratch, units, vector, layer.delta, below.slope, width);
        for (let k = 0; k < units; k++) {
          axpy(next.row(k), next.row(k), 1, this.scratch.row(k), width);
          addProducts(next.row(k), below.curvature.row(k), dz.row(k), width);
        }
      }
      const spent = change;
      change = next;
      next = spent;
      layer = below;
    }
    layer.addGradient(out, change, width);
  }
}

function squaredNorms(out: Vector, rows: Rows, count: i32, width: i32): void {
  fill(out, 0, width);
  for (let k = 0; k < count; k++) addProducts(out, rows.row(k), rows.row(k), width);
}
