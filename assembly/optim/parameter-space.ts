import { Cholesky } from "../linalg/cholesky";
import { addDots, addGram } from "../linalg/product";
import { CHUNK, Matrix, roundUpToStrip, Rows, Vector } from "../math/storage";
import { axpy, copy, dot, fill, scale } from "../math/vector";
import { jacobianRows } from "../net/jacobian";
import { LinearModel } from "./linear-model";
import { Objective } from "./objective";
import { StepMetric } from "./step-metric";

/** A Jacobian of up to this many numbers is kept whole, which spares each correction a forward and backward pass. */
const KEPT: f64 = 250_000;

/** The normal equations: (JᵀJ + μI)s = −Jᵀρ − μt. */
@final export class ParameterSpace extends LinearModel {
  /** The Jacobian's rows for a chunk, and then the residual, so that one product gives JᵀJ and Jᵀρ. */
  private blocks: Rows;
  private keepsAll: bool;
  private normal: Matrix;
  private slope: Vector;
  private cholesky: Cholesky;
  private shift: f64 = 0;

  /** Multiplications per step, roughly. */
  static cost(objective: Objective): f64 {
    const size = f64(objective.size);
    return (size * size * (objective.residualCount + size / 3)) / 2;
  }

  constructor(
    private objective: Objective,
    private metric: StepMetric,
  ) {
    super();
    const size = objective.size;
    const blocks = objective.samples.chunks * objective.samples.outputs;
    const keepsAll = f64(blocks) * size * CHUNK <= KEPT;
    this.keepsAll = keepsAll;
    this.blocks = Rows.zeros((size + 1) * (keepsAll ? blocks : 1));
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
    const isKept = objective.returnTo(position);
    normal.clear();
    let block = this.blocks;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      objective.visit(chunk, isKept);
      network.loss.fillResidual();
      for (let k = 0; k < samples.outputs; k++) {
        jacobianRows(block, network, k, objective.slots);
        this.metric.stretchRows(block, network.width);
        copy(block.row(size), network.loss.residual.row(k), network.width);
        addGram(normal.values, normal.stride, block, size + 1, network.width);
        if (this.keepsAll) block = block.from(size + 1);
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
    if (this.keepsAll) this.pullBack(step, residuals);
    else {
      this.objective.pullBack(step, position, residuals);
      this.metric.stretch(step);
    }
    this.solve(step, step, pull);
  }

  private pullBack(out: Vector, residuals: Vector): void {
    const samples = this.objective.samples,
      size = this.objective.size;
    fill(out, 0, size);
    let block = this.blocks;
    for (let chunk = 0; chunk < samples.chunks; chunk++) {
      const width = roundUpToStrip(samples.length(chunk));
      for (let k = 0; k < samples.outputs; k++) {
        addDots(out, 1, 0, block, size, changetype<Rows>(residuals), 1, width);
        block = block.from(size + 1);
        residuals = residuals.from(width);
      }
    }
  }

  private solve(step: Vector, slope: Vector, pull: Vector): void {
    const size = this.objective.size;
    axpy(step, slope, this.shift, pull, size);
    scale(step, -1, step, size);
    this.cholesky.solve(step);
  }
}
