import { Cholesky } from "../linalg/cholesky";
import { combine } from "../linalg/product";
import { Matrix, STRIP, Vector } from "../math/storage";
import { axpy, copy, dot, multiply, scale } from "../math/vector";
import { Layer } from "../net/layer";
import { LinearModel } from "./linear-model";
import { Objective } from "./objective";

const BAND = 8;

/**
 * The same step from (JJᵀ + μI)y = ρ − Jt and s = −Jᵀy − t, for networks with all parameters free.
 * A layer's part of J is an outer product δ ⊗ a, so its part of JJᵀ is (δᵀδ) ⊙ (aᵀa), and J is never formed.
 */
@final export class ResidualSpace extends LinearModel {
  /** For each layer, its rows of a and then its rows of δ, with a column per residual. */
  private factors: Matrix;
  private kernel: Matrix;
  private scratch: Matrix;
  private weights: Vector;
  private cholesky: Cholesky;
  private shift: f64 = 0;

  static factorRows(objective: Objective): i32 {
    let rows = 0;
    for (let layer: Layer | null = objective.network.first; layer; layer = layer.next) rows += layer.fan + layer.units;
    return rows;
  }

  /** Multiplications per step, roughly. */
  static cost(objective: Objective): f64 {
    const count = f64(objective.residualCount);
    return (count * count * (ResidualSpace.factorRows(objective) + count / 3)) / 2;
  }

  constructor(private objective: Objective) {
    super();
    const count = objective.residualCount;
    this.factors = new Matrix(ResidualSpace.factorRows(objective), count);
    this.kernel = new Matrix(count, count);
    this.scratch = new Matrix(BAND, count);
    this.weights = Vector.zeros(count);
    this.cholesky = new Cholesky(count);
  }

  linearise(position: Vector): void {
    this.objective.moveTo(position);
    this.recordFactors();
    const factors = this.factors,
      stride = factors.stride,
      count = factors.columns;
    this.kernel.clear();
    for (let top = 0; top < count; top += BAND) {
      const left = top & -STRIP;
      const width = count - left;
      const band = this.scratch.values;
      let row = 0;
      for (let layer: Layer | null = this.objective.network.first; layer; layer = layer.next) {
        const a = factors.row(row);
        const delta = factors.row(row + layer.fan);
        combine(band, BAND, a.from(top), 1, stride, a.from(left), layer.fan, stride, width, null, null);
        combine(band, BAND, delta.from(top), 1, stride, delta.from(left), layer.units, stride, width, null, band);
        for (let i = 0; i < BAND; i++) {
          const sums = this.kernel.row(top + i).from(left);
          axpy(sums, sums, 1, this.scratch.row(i), width);
        }
        row += layer.fan + layer.units;
      }
    }
  }

  damp(shift: f64): bool {
    this.shift = shift;
    return this.cholesky.factor(this.kernel, shift);
  }

  firstStep(step: Vector, residuals: Vector, pull: Vector): f64 {
    const count = this.factors.columns;
    this.solve(step, residuals, pull);
    // What is left of the residuals is μy.
    return dot(residuals, residuals, count) - this.shift * this.shift * dot(this.weights, this.weights, count);
  }

  laterStep(step: Vector, residuals: Vector, pull: Vector, _position: Vector): void {
    this.solve(step, residuals, pull);
  }

  private recordFactors(): void {
    const network = this.objective.network,
      samples = this.objective.samples,
      factors = this.factors;
    let column = 0;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      network.forward(samples, chunk, 1);
      for (let k = 0; k < samples.outputs; k++, column += network.width) {
        network.backwardFromOutput(k);
        let row = 0;
        for (let layer: Layer | null = network.first; layer; layer = layer.next) {
          for (let a = 0; a < layer.fan; a++) copy(factors.row(row++).from(column), layer.input.row(a), network.width);
          for (let i = 0; i < layer.units; i++)
            copy(factors.row(row++).from(column), layer.delta.row(i), network.width);
        }
      }
    }
  }

  private solve(step: Vector, residuals: Vector, pull: Vector): void {
    const factors = this.factors,
      count = factors.columns,
      stride = factors.stride;
    const y = this.weights,
      line = this.scratch.values;
    const first = this.objective.network.first;
    copy(y, residuals, count);
    let row = 0;
    for (let layer: Layer | null = first; layer; row += layer.fan + layer.units, layer = layer.next) {
      for (let i = 0; i < layer.units; i++) {
        const bias = layer.biased ? pull.from(layer.index(i, layer.inputs)) : null;
        const delta = factors.row(row + layer.fan + i);
        combine(
          line,
          1,
          pull.from(layer.index(i, 0)),
          0,
          1,
          factors.row(row),
          layer.inputs,
          stride,
          count,
          bias,
          delta,
        );
        axpy(y, y, -1, line, count);
      }
    }
    this.cholesky.solve(y);
    scale(step, -1, pull, this.objective.size);
    row = 0;
    for (let layer: Layer | null = first; layer; row += layer.fan + layer.units, layer = layer.next) {
      for (let i = 0; i < layer.units; i++) {
        multiply(line, y, factors.row(row + layer.fan + i), count);
        for (let a = 0; a < layer.fan; a++) step[layer.index(i, a)] -= dot(line, factors.row(row + a), count);
      }
    }
  }
}
