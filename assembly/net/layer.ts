import { addDots, combine } from "../linalg/product";
import { activate, Activation, IDENTITY } from "../math/activations";
import { CHUNK, Rows, STRIDE, Vector } from "../math/storage";
import { fill } from "../math/vector";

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

  /** σ′(z) */
  @inline get slope(): Rows {
    return this.output.from(this.units + 1);
  }

  /** σ″(z) */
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

  /** Fills `output` and its derivatives up to `order` from `input`. */
  forward(parameters: Vector, width: i32, order: i32): void {
    const inputs = this.inputs;
    const weights = parameters.from(this.offset);
    const biases = this.biased ? weights.from(this.units * inputs) : null;
    combine(this.output.row(0), this.units, weights, inputs, 1, this.input.row(0), inputs, STRIDE, width, biases, null);
    if (order > 0 || this.activation != IDENTITY) {
      activate(this.activation, this.output, this.units, width, this.units + 1, order);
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
  addGradient(gradient: Vector, width: i32): void {
    const inputs = this.inputs,
      units = this.units;
    const weights = gradient.from(this.offset);
    addDots(weights, inputs, 1, this.delta, units, this.input, inputs, width);
    if (this.biased) addDots(weights.from(units * inputs), 1, 1, this.delta, units, this.input.from(inputs), 1, width);
  }
}
