// What the passes need of a loss, for one chunk. With ℓ a sample's loss, its Hessian in the outputs is 2SSᵀ and its
// slope 2Sρ, for a residual ρ. With a weight w, a target y and probabilities p:
//
//   squared error        S = √w                                 ρ = √w·(output − y)
//   one logit            S = √(w/2·p(1 − p))                    ρ = w/2·(p − y)/S
//   several logits       S = √(w/2)·(diag(√p) − p·√pᵀ)          ρ = √(w/2)·(p − y)/√p

import { expOfNegative, log1pOfFraction, logistic } from "../math/elementary";
import { add, addProduct, both, div, mul, sub, sumLanes } from "../math/lanes";
import { Rows, Vector } from "../math/storage";
import { axpy, dot, fill, multiply, scale } from "../math/vector";
import { Samples } from "./samples";

/** Keeps ρ finite for a sample whose label the network has ruled out. */
const LEAST_VARIANCE: f64 = 1e-200;


@final @unmanaged export class Loss {
  /** ρ for each output, 0 in the padding. For cross-entropy, only after `fillResidual`. */
  residual: Rows;
  private probabilities: Rows;
  private outputs: Rows;
  private samples: Samples | null = null;
  private chunk: i32 = 0;
  private width: i32 = 0;

  constructor(private count: i32) {
    const residual = Rows.zeros(count);
    this.residual = residual;
    this.outputs = residual;
    this.probabilities = Rows.zeros(count);
  }

  select(samples: Samples, chunk: i32, outputs: Rows, width: i32): void {
    this.samples = samples;
    this.chunk = chunk;
    this.outputs = outputs;
    this.width = width;
  }

  /** Whether the Hessian in the outputs has entries off its diagonal. */
  @inline get couples(): bool {
    return this.samples!.classifies && this.count > 1;
  }

  /** Returns the chunk's summed loss. All that follows needs this first. */
  value(): f64 {
    if (this.samples!.classifies) return this.count > 1 ? this.softmaxEntropy() : this.logisticEntropy();
    const samples = this.samples!,
      width = this.width;
    const length = samples.length(this.chunk);
    let sum: f64 = 0;
    for (let k = 0; k < this.count; k++) {
      const row = this.residual.row(k);
      axpy(row, this.outputs.row(k), -1, this.target(k), length);
      fill(row.from(length), 0, width - length);
      if (samples.weighted) multiply(row, row, this.root(k), width);
      sum += dot(row, row, width);
    }
    return sum;
  }

  fillResidual(): void {
    for (let k = 0; this.samples!.classifies && k < this.count; k++) {
      for (let n = 0; n < this.width; n += 2) {
        const gap = sub(this.probabilities.row(k).pair(n), this.target(k).pair(n));
        this.residual
          .row(k)
          .setPair(n, div(mul(this.root(k).pair(n), gap), f64x2.sqrt(mul(both(2), this.variance(k, n)))));
      }
    }
  }

  /** out = factor·Sρ for output k. For squared error, ρ is whatever `residual` holds. */
  slope(out: Vector, k: i32, factor: f64): void {
    const width = this.width;
    if (this.samples!.classifies) {
      axpy(out, this.probabilities.row(k), -1, this.target(k), width);
      multiply(out, out, this.root(k), width);
      scale(out, factor / 2, out, width);
    } else scale(out, factor, this.residual.row(k), width);
    if (this.samples!.weighted) multiply(out, out, this.root(k), width);
  }

  /** out = factors ⊙ S[j, k]. */
  rootEntry(out: Vector, j: i32, k: i32, factors: Vector): void {
    if (j != k && !this.couples) return fill(out, 0, this.width);
    multiply(out, factors, this.root(k), this.width);
    for (let n = 0; this.samples!.classifies && n < this.width; n += 2) {
      const share = this.couples ? sub(both(f64(j == k)), this.probabilities.row(j).pair(n)) : both(1);
      out.setPair(n, mul(mul(out.pair(n), share), f64x2.sqrt(mul(both(0.5), this.variance(k, n)))));
    }
  }

  /** With F = diag(factors): factor·F·SSᵀ·F = diag(`diagonal`) − `coupling`·`coupling`ᵀ, of which these are entry k. */
  curvature(diagonal: Vector, coupling: Vector, k: i32, factors: Vector, factor: f64): void {
    const width = this.width;
    multiply(coupling, factors, this.root(k), width);
    multiply(diagonal, coupling, coupling, width);
    scale(diagonal, factor, diagonal, width);
    if (!this.samples!.classifies) return;
    for (let n = 0; n < width; n += 2) diagonal.setPair(n, mul(diagonal.pair(n), mul(both(0.5), this.variance(k, n))));
    multiply(coupling, coupling, this.probabilities.row(k), width);
    scale(coupling, sqrt(factor / 2), coupling, width);
  }

  /** √w for output k: a row over the samples, 0 in the padding. */
  @inline private root(k: i32): Vector {
    return this.samples!.rootWeights(this.chunk, k);
  }


  @inline private target(k: i32): Vector {
    return this.samples!.chunk(this.chunk).row(this.samples!.inputs + 1 + k);
  }

  /** p, or p(1 − p) for one logit. */
  private variance(k: i32, n: i32): v128 {
    const p = this.probabilities.row(k).pair(n);
    const variance = this.count > 1 ? p : mul(p, logistic(f64x2.neg(this.outputs.row(k).pair(n))));
    return f64x2.pmax(variance, both(LEAST_VARIANCE));
  }

  private logisticEntropy(): f64 {
    let sum = both(0);
    for (let n = 0; n < this.width; n += 2) {
      const z = this.outputs.row(0).pair(n),
        root = this.root(0).pair(n);
      this.probabilities.row(0).setPair(n, logistic(z));
      const wrongSide = sub(f64x2.pmax(z, both(0)), mul(this.target(0).pair(n), z));
      sum = addProduct(sum, mul(root, root), add(wrongSide, log1pOfFraction(expOfNegative(f64x2.neg(f64x2.abs(z))))));
    }
    return sumLanes(sum);
  }

  private softmaxEntropy(): f64 {
    const count = this.count,
      outputs = this.outputs,
      probabilities = this.probabilities;
    let sum = both(0);
    for (let n = 0; n < this.width; n += 2) {
      let largest = outputs.row(0).pair(n);
      for (let k = 1; k < count; k++) largest = f64x2.pmax(largest, outputs.row(k).pair(n));
      let total = both(0),
        shortfall = total;
      for (let k = 0; k < count; k++) {
        const below = sub(outputs.row(k).pair(n), largest);
        const share = expOfNegative(below);
        probabilities.row(k).setPair(n, share);
        total = add(total, share);
        shortfall = sub(shortfall, mul(this.target(k).pair(n), below));
      }
      const reciprocal = div(both(1), total);
      for (let k = 0; k < count; k++) probabilities.row(k).setPair(n, mul(probabilities.row(k).pair(n), reciprocal));
      const logarithm = f64x2(
        NativeMath.log(f64x2.extract_lane(total, 0)),
        NativeMath.log(f64x2.extract_lane(total, 1)),
      );
      const root = this.root(0).pair(n);
      sum = addProduct(sum, mul(root, root), add(shortfall, logarithm));
    }
    return sumLanes(sum);
  }
}
