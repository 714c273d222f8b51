import { CHUNK, Integers, roundUpToStrip, Rows, Vector } from "../math/storage";
import { fill } from "../math/vector";

/**
 * A data set in chunks. Each chunk has a row per input, then the `live` row, then a row per output and, if it is
 * `weighted`, another per output with the square roots of the weights.
 * `live` is 1 for a sample and 0 for padding, and doubles as the input that the first biases multiply.
 */
@final @unmanaged export class Samples {
  rows: Rows;

  constructor(
    public count: i32,
    public inputs: i32,
    public outputs: i32,
    public weighted: bool,
    /** Whether the loss is cross-entropy. The targets are then probabilities, and the outputs logits. */
    public classifies: bool,
    /** Is added to every mean loss. */
    public floor: f64 = 0,
  ) {
    this.rows = Rows.zeros(((count + CHUNK - 1) / CHUNK) * (inputs + 1 + (weighted ? 2 : 1) * outputs));
    this.resize(count);
  }


  @inline get chunks(): i32 {
    return (this.count + CHUNK - 1) / CHUNK;
  }

  /** What the summed loss is divided by: samples × outputs, or for cross-entropy the samples. */
  @inline get values(): f64 {
    return f64(this.count) * (this.classifies ? 1 : this.outputs);
  }


  @inline get rowsPerChunk(): i32 {
    return this.inputs + 1 + (this.weighted ? 2 : 1) * this.outputs;
  }


  @inline chunk(index: i32): Rows {
    return this.rows.from(index * this.rowsPerChunk);
  }

  /** Without weights, that is the `live` row. */
  @inline rootWeights(index: i32, output: i32): Vector {
    return this.chunk(index).row(this.inputs + (this.weighted ? 1 + this.outputs + output : 0));
  }

  /** Samples in a chunk. */
  @inline length(index: i32): i32 {
    return min(CHUNK, this.count - index * CHUNK);
  }

  /** Becomes the `count` samples of `source` that `order` lists from `start` on. */
  gather(source: Samples, order: Integers, start: i32, count: i32): void {
    if (count != this.count) this.resize(count);
    const inputs = this.inputs;
    const features = this.rowsPerChunk;
    for (let n: u32 = 0; n < u32(count); n++) {
      const picked = u32(order[start + n]);
      const from = source.chunk(picked / CHUNK);
      const to = this.chunk(n / CHUNK);
      for (let k = 0; k < features; k++) if (k != inputs) to.row(k)[n % CHUNK] = from.row(k)[picked % CHUNK];
    }
  }

  /** To no more than the count it was made with. */
  private resize(count: i32): void {
    this.count = count;
    for (let index = 0; index < this.chunks; index++) {
      const live = this.chunk(index).row(this.inputs);
      fill(live, 0, roundUpToStrip(this.length(index)));
      fill(live, 1, this.length(index));
    }
  }
}
