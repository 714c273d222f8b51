import { addDots, combine } from "../linalg/product";
import { activate, Activation, IDENTITY } from "../math/activations";
import { CHUNK, Rows, STRIDE, Vector } from "../math/storage";
import { fill, scale } from "../math/vector";

/** A dense layer, with the rows that one chunk of samples leaves in it. */
@final @unmanaged export class Layer {
  previous: Layer | null = null;
  next: Layer | null = null;
  /** The rows that the weights multiply, followed by a row of ones for the biases. */
  input: Rows;
  /** σ(z), then a row of ones, then `slope` and `curvature`. */
  output: Rows;
  /** The derivative with respect to z of whatever is being propagated back. */
  delta: Rows;
  leak: f64 = 0.01;
  /** If not null, a unit gives amplitude·σ(gain·z), and that whole counts as its activation. */
  gains: Vector | null = null;
  amplitudes: Vector | null = null;
  /** `output` and `delta` for each chunk in turn, if they are kept. */
  private kept: Rows | null = null;

  /** `offset` is the place of the first weight among the network's parameters. */
  constructor(
    public inputs: i32,
    public units: i32,
    public biased: bool,
    public activation: Activation,
    public offset: i32,
  ) {
    const output = Rows.zeros(3 * (units + 1));
    this.output = output;
    this.input = output;
    this.delta = Rows.zeros(units);
    fill(this.output.row(units), 1, CHUNK);
  }

  /** Rows for one chunk. */
  @inline get rows(): i32 {
    return 4 * this.units + 3;
  }


  @inline get isLinear(): bool {
    return this.activation == IDENTITY && !this.gains;
  }

  /** From now on, each chunk has rows of its own. */
  keep(chunks: i32): void {
    const kept = Rows.zeros(chunks * this.rows);
    for (let chunk = 0; chunk < chunks; chunk++) fill(kept.row(chunk * this.rows + this.units), 1, CHUNK);
    this.kept = kept;
  }

  select(chunk: i32): void {
    const kept = this.kept,
      next = this.next;
    if (!kept) return;
    this.output = kept.from(chunk * this.rows);
    this.delta = this.output.from(3 * (this.units + 1));
    if (next) next.input = this.output;
  }

  /** σ′(z) */
  @inline get slope(): Rows {
    return this.output.from(this.units + 1);
  }

  /** σ″(z), until `Network.bend` multiplies it by the loss's slope in σ. */
  @inline get curvature(): Rows {
    return this.output.from(2 * (this.units + 1));
  }

  /** Parameters per unit. */
  @inline get fan(): i32 {
    return this.inputs + i32(this.biased);
  }

  /** The place among the network's parameters of a unit's weight; the last `input` of a biased layer is its bias. */
  @inline index(unit: i32, input: i32): i32 {
    return this.offset + (input < this.inputs ? unit * this.inputs + input : this.units * this.inputs + unit);
  }

  /** out = W·input + b, with W and b from `parameters`. */
  weigh(out: Rows, parameters: Vector, width: i32): void {
    const inputs = this.inputs;
    const weights = parameters.from(this.offset);
    const biases = this.biased ? weights.from(this.units * inputs) : null;
    combine(out.row(0), this.units, weights, inputs, 1, this.input.row(0), inputs, STRIDE, width, biases, null);
  }

  /** Fills `output` and its derivatives up to `order` from `input`. */
  forward(parameters: Vector, width: i32, order: i32): void {
    const output = this.output,
      units = this.units,
      gains = this.gains;
    this.weigh(output, parameters, width);
    for (let k = 0; gains && k < units; k++) scale(output.row(k), gains[k], output.row(k), width);
    if (order > 0 || this.activation != IDENTITY)
      activate(this.activation, output, units, width, units + 1, order, this.leak);
    for (let k = 0; gains && k < units; k++) {
      for (let derivative = 0, factor = this.amplitudes![k]; derivative <= order; derivative++, factor *= gains[k]) {
        const row = output.row(k + derivative * (units + 1));
        scale(row, factor, row, width);
      }
    }
  }

  /** out = W[:, first…first + count]·rows */
  push(out: Rows, parameters: Vector, rows: Rows, first: i32, count: i32, width: i32): void {
    const weights = parameters.from(this.offset + first);
    combine(out.row(0), this.units, weights, this.inputs, 1, rows.row(0), count, STRIDE, width, null, null);
  }

  /** out = factors ⊙ Wᵀ·rows, for the first `count` of this layer's inputs. */
  pull(out: Rows, count: i32, parameters: Vector, rows: Rows, factors: Rows, width: i32): void {
    const weights = parameters.from(this.offset);
    combine(out.row(0), count, weights, 1, this.inputs, rows.row(0), this.units, STRIDE, width, null, factors.row(0));
  }

  /** Adds Σ delta·inputᵀ to this layer's part of `gradient`. */
  addGradient(gradient: Vector, delta: Rows, width: i32): void {
    const biases = gradient.from(this.offset + this.units * this.inputs);
    this.addToWeights(gradient, delta, this.input, width);
    if (this.biased) addDots(biases, 1, 1, delta, this.units, this.input.from(this.inputs), 1, width);
  }

  addToWeights(gradient: Vector, delta: Rows, input: Rows, width: i32): void {
    addDots(gradient.from(this.offset), this.inputs, 1, delta, this.units, input, this.inputs, width);
  }
}
