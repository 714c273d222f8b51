// What the passes need of a loss, for one chunk. With ℓ a sample's loss, its Hessian in the outputs is 2SSᵀ and its
// slope 2Sρ, for a residual ρ. Weighted squared error has S = √w and ρ = √w·(output − target).

import { Rows, Vector } from "../math/storage";
import { axpy, dot, fill, multiply, scale } from "../math/vector";
import { Samples } from "./samples";


@final @unmanaged export class Loss {
  /** ρ for each output, 0 in the padding. */
  residual: Rows;
  private samples: Samples | null = null;
  private chunk: i32 = 0;
  private width: i32 = 0;

  constructor(
    private outputs: Rows,
    private count: i32,
  ) {
    this.residual = Rows.zeros(count);
  }

  select(samples: Samples, chunk: i32, width: i32): void {
    this.samples = samples;
    this.chunk = chunk;
    this.width = width;
  }

  /** S for output k: a row over the samples, 0 in the padding. */
  @inline root(k: i32): Vector {
    return this.samples!.rootWeights(this.chunk, k);
  }

  /** Fills `residual`, and returns the chunk's summed loss. */
  value(): f64 {
    const samples = this.samples!,
      width = this.width;
    const targets = samples.chunk(this.chunk).from(samples.inputs + 1);
    const length = samples.length(this.chunk);
    let sum: f64 = 0;
    for (let k = 0; k < this.count; k++) {
      const row = this.residual.row(k);
      axpy(row, this.outputs.row(k), -1, targets.row(k), length);
      fill(row.from(length), 0, width - length);
      if (samples.weighted) multiply(row, row, this.root(k), width);
      sum += dot(row, row, width);
    }
    return sum;
  }

  /** out = factor·Sρ for output k, from what `residual` holds. */
  slope(out: Vector, k: i32, factor: f64): void {
    scale(out, factor, this.residual.row(k), this.width);
    if (this.samples!.weighted) multiply(out, out, this.root(k), this.width);
  }
}
