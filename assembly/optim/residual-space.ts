import { Cholesky } from "../linalg/cholesky";
import { combine } from "../linalg/product";
import { Vector } from "../math/storage";
import { axpy, copy, dot, multiply, scale } from "../math/vector";
import { Gram } from "../net/gram";
import { Layer } from "../net/layer";
import { LinearModel } from "./linear-model";
import { Objective } from "./objective";

/** The same step from (JJᵀ + μI)y = ρ − Jt and s = −Jᵀy − t, for networks with all parameters free. */
@final export class ResidualSpace extends LinearModel {
  private gram: Gram;
  private line: Vector;
  private weights: Vector;
  private cholesky: Cholesky;
  private shift: f64 = 0;

  /** Multiplications per step, roughly. */
  static cost(objective: Objective): f64 {
    const count = f64(objective.residualCount);
    return (count * count * (Gram.factorRows(objective.network) + count / 3)) / 2;
  }

  constructor(private objective: Objective) {
    super();
    const count = objective.residualCount;
    this.gram = new Gram(objective.network, objective.samples);
    this.line = Vector.zeros(count);
    this.weights = Vector.zeros(count);
    this.cholesky = new Cholesky(count);
  }

  linearise(position: Vector): void {
    const objective = this.objective;
    const isKept = objective.returnTo(position);
    for (let chunk = 0; chunk < objective.samples.chunks; chunk++) {
      objective.visit(chunk, isKept);
      this.gram.record(chunk);
    }
    this.gram.multiply();
  }

  damp(shift: f64): bool {
    this.shift = shift;
    return this.cholesky.factor(this.gram.matrix, shift);
  }

  firstStep(step: Vector, residuals: Vector, pull: Vector): f64 {
    const count = this.gram.factors.columns;
    this.solve(step, residuals, pull);
    // What is left of the residuals is μy.
    return dot(residuals, residuals, count) - this.shift * this.shift * dot(this.weights, this.weights, count);
  }

  laterStep(step: Vector, residuals: Vector, pull: Vector, _position: Vector): void {
    this.solve(step, residuals, pull);
  }

  private solve(step: Vector, residuals: Vector, pull: Vector): void {
    const factors = this.gram.factors,
      count = factors.columns,
      stride = factors.stride;
    const y = this.weights,
      line = this.line;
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
