import { Rows } from "../math/storage";
import { addProducts, axpy, fill, multiply, scale } from "../math/vector";
import { Network } from "./network";

/** For each sample of the current chunk, the loss's Hessian in the last layer's z: diag(`diagonal`) − u·uᵀ. */
@final @unmanaged export class OutputCurvature {
  diagonal: Rows;
  /** u, and then a row of workspace. It counts only if the loss couples the outputs. */
  private coupling: Rows;

  constructor(private network: Network) {
    this.diagonal = Rows.zeros(network.last.units);
    this.coupling = Rows.zeros(network.last.units + 1);
  }

  /** Takes `factor`/2 times the loss's own part and, if `bent`, the activation's that `Network.bend` left. */
  take(factor: f64, bent: bool): void {
    const network = this.network,
      last = network.last;
    for (let k = 0; k < last.units; k++) {
      const row = this.diagonal.row(k);
      network.loss.curvature(row, this.coupling.row(k), k, last.slope.row(k), factor);
      if (bent) axpy(row, row, 1, last.curvature.row(k), network.width);
    }
  }

  times(out: Rows, rows: Rows): void {
    const units = this.network.last.units,
      width = this.network.width;
    for (let k = 0; k < units; k++) multiply(out.row(k), this.diagonal.row(k), rows.row(k), width);
    if (!this.network.loss.couples) return;
    const along = this.coupling.row(units);
    fill(along, 0, width);
    for (let k = 0; k < units; k++) addProducts(along, this.coupling.row(k), rows.row(k), width);
    scale(along, -1, along, width);
    for (let k = 0; k < units; k++) addProducts(out.row(k), this.coupling.row(k), along, width);
  }

  /** Writes entries 0 to i of column i, for a loss that couples the outputs. */
  column(out: Rows, i: i32): void {
    const width = this.network.width;
    const negated = this.coupling.row(this.network.last.units);
    scale(negated, -1, this.coupling.row(i), width);
    for (let j = 0; j <= i; j++) multiply(out.row(j), negated, this.coupling.row(j), width);
    axpy(out.row(i), out.row(i), 1, this.diagonal.row(i), width);
  }
}
