import { combine } from "../linalg/product";
import { progress, Task } from "../math/progress";
import { CHUNK, Matrix, roundUpToStrip, STRIP } from "../math/storage";
import { axpy, copy } from "../math/vector";
import { Layer } from "./layer";
import { Network } from "./network";
import { Samples } from "./samples";

const BAND = 8;

/**
 * JJᵀ, with a row for each residual, by chunk and then by output, padding included. A layer's part of J is an outer
 * product δ ⊗ a, so its part of JJᵀ is (δᵀδ) ⊙ (aᵀa), and J is never formed.
 */
@final @unmanaged export class Gram {
  /** For each layer, its rows of a and then its rows of δ, with a column per residual. */
  factors: Matrix;
  /** Only its upper triangle is whole. */
  matrix: Matrix;
  private scratch: Matrix;

  static factorRows(network: Network): i32 {
    let rows = 0;
    for (let layer: Layer | null = network.first; layer; layer = layer.next) rows += layer.fan + layer.units;
    return rows;
  }

  constructor(
    private network: Network,
    private samples: Samples,
  ) {
    const count = roundUpToStrip(samples.count) * samples.outputs;
    this.factors = new Matrix(Gram.factorRows(network), count);
    this.matrix = new Matrix(count, count);
    this.scratch = new Matrix(BAND, count);
  }

  /** Takes the factors of the current chunk, which needs slopes and the loss's value. */
  record(chunk: i32): void {
    const network = this.network,
      factors = this.factors,
      outputs = this.samples.outputs;
    for (let k = 0, column = chunk * CHUNK * outputs; k < outputs; k++, column += network.width) {
      network.backwardFromOutput(k);
      let row = 0;
      for (let layer: Layer | null = network.first; layer; layer = layer.next) {
        for (let a = 0; a < layer.fan; a++) copy(factors.row(row++).from(column), layer.input.row(a), network.width);
        for (let i = 0; i < layer.units; i++) copy(factors.row(row++).from(column), layer.delta.row(i), network.width);
      }
    }
  }

  /** Fills `matrix`, once every chunk is recorded. */
  multiply(): void {
    const factors = this.factors,
      stride = factors.stride,
      count = factors.columns;
    this.matrix.clear();
    for (let top = 0; top < count; top += BAND) {
      if (top % CHUNK == CHUNK - BAND) progress(Task.Samples, top, count);
      const left = top & -STRIP;
      const width = count - left;
      const band = this.scratch.values;
      let row = 0;
      for (let layer: Layer | null = this.network.first; layer; layer = layer.next) {
        const a = factors.row(row);
        const delta = factors.row(row + layer.fan);
        combine(band, BAND, a.from(top), 1, stride, a.from(left), layer.fan, stride, width, null, null);
        combine(band, BAND, delta.from(top), 1, stride, delta.from(left), layer.units, stride, width, null, band);
        for (let i = 0; i < BAND; i++) {
          const sums = this.matrix.row(top + i).from(left);
          axpy(sums, sums, 1, this.scratch.row(i), width);
        }
        row += layer.fan + layer.units;
      }
    }
  }
}

/** A symmetric matrix with the Gauss–Newton matrix's nonzero eigenvalues. */
export function gaussNewtonGram(network: Network, samples: Samples): Matrix {
  const gram = new Gram(network, samples);
  for (let chunk = 0; chunk < samples.chunks; chunk++) {
    network.forward(samples, chunk, 1);
    network.loss.value();
    gram.record(chunk);
  }
  gram.multiply();
  const matrix = gram.matrix;
  for (let i = 0; i < matrix.rows; i++)
    for (let j = i; j < matrix.rows; j++) matrix.row(j)[i] = matrix.row(i)[j] = (2 / samples.values) * matrix.row(i)[j];
  return matrix;
}
