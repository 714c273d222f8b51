import { Cholesky } from "../linalg/cholesky";
import { addGram } from "../linalg/product";
import { Matrix, Rows, Vector } from "../math/storage";
import { axpy, copy, dot, scale } from "../math/vector";
import { jacobianRows } from "../net/jacobian";
import { LinearModel } from "./linear-model";
import { Objective } from "./objective";

/** The normal equations: (JᵀJ + μI)s = −Jᵀρ − μt. */
@final export class ParameterSpace extends LinearModel {
  /** The Jacobian's rows for a chunk, and then the residual, so that one product gives JᵀJ and Jᵀρ. */
  private block: Rows;
  private normal: Matrix;
  private slope: Vector;
  private cholesky: Cholesky;
  private shift: f64 = 0;

  /** Multiplications per step, roughly. */
  static cost(objective: Objective): f64 {
    const size = f64(objective.size);
    return (size * size * (objective.residualCount + size / 3)) / 2;
  }

  constructor(private objective: Objective) {
    super();
    const size = objective.size;
    this.block = Rows.zeros(size + 1);
    this.normal = new Matrix(size + 1, size + 1);
    this.slope = Vector.zeros(size);
    this.cholesky = new Cholesky(size);
  }

  linearise(position: Vector): void {
    const objective = this.objective,
      normal = this.normal;
    const network = objective.network,
      samples = objective.samples,
      size = objective.size;
    objective.moveTo(position);
    normal.clear();
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      network.forward(samples, chunk, 1);
      network.compare(samples, chunk);
      for (let k = 0; k < samples.outputs; k++) {
        jacobianRows(this.block, network, k, objective.slots);
        copy(this.block.row(size), network.residual.row(k), network.width);
        addGram(normal.values, normal.stride, this.block, size + 1, network.width);
      }
    }
    for (let p = 0; p < size; p++) this.slope[p] = normal.row(p)[size];
  }

  damp(shift: f64): bool {
    this.shift = shift;
    return this.cholesky.factor(this.normal, shift);
  }

  firstStep(step: Vector, _residuals: Vector, pull: Vector): f64 {
    const size = this.objective.size;
    this.solve(step, this.slope, pull);
    return this.shift * (dot(step, pull, size) + dot(step, step, size)) - dot(this.slope, step, size);
  }

  laterStep(step: Vector, residuals: Vector, pull: Vector, position: Vector): void {
    this.objective.pullBack(step, position, residuals);
    this.solve(step, step, pull);
  }

  private solve(step: Vector, slope: Vector, pull: Vector): void {
    const size = this.objective.size;
    axpy(step, slope, this.shift, pull, size);
    scale(step, -1, step, size);
    this.cholesky.solve(step);
  }
}
