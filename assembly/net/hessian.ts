// The exact Hessian of the mean loss, as matrix products over the samples.
//
// With zˡ = Wˡaˡ (aˡ ends in 1), δ = ∂loss/∂z and e = ∂loss/∂σ(z), nudge one pre-activation zˡᵢ and follow it:
//
//   forward    daᵐ = σ′ᵐ⁻¹ ⊙ dzᵐ⁻¹;   dzᵐ = Wᵐ daᵐ
//   backward   Qᵐ = σ′ᵐ ⊙ (Wᵐ⁺¹)ᵀQᵐ⁺¹ + bendᵐ ⊙ dzᵐ,   bend = σ″ ⊙ e;   the last layer adds (2/Nm)·σ′SSᵀσ′·dz
//   H[(l,i,a),(m,j,b)] = Σₙ Qᵐⱼ aˡₐ aᵐ_b + [m > l] Σₙ δᵐⱼ aˡₐ daᵐ_b
//
// Dropping the σ″ and δ terms leaves the Gauss–Newton matrix. A layer's own block is symmetric in (i,j) and
// in (a,b), so only a quarter of it is computed.

import { addDots } from "../linalg/product";
import { progress, Task } from "../math/progress";
import { Matrix, Rows, Vector } from "../math/storage";
import { addProducts, areFinite, axpy, fill, multiply, scale } from "../math/vector";
import { Layer } from "./layer";
import { Network } from "./network";
import { OutputCurvature } from "./output-curvature";
import { Samples } from "./samples";

/** Products of two rows that are formed at a time, few enough to stay in the first-level cache. */
const PANEL = 8;
/** Rows of Q gathered before they meet a layer's input pairs, few enough to stay in the second-level cache. */
const GATHERED = 192;


@inline function triangle(count: i32): i32 {
  return (count * (count + 1)) / 2;
}

/** What the assembly keeps for each layer. */
@final @unmanaged class Stage {
  previous: Stage | null = null;
  next: Stage | null = null;
  /** dz */
  tangent: Rows;
  /** σ′ ⊙ dz, the next layer's da. */
  outputTangent: Rows;
  q: Rows;
  /** Pairs of units j ≤ i in the layer's own block, or only those with j = i if no two `interact`. */
  unitPairs: i32;
  /** The layer's own block as [j ≤ i][b ≤ a], then for each later layer m, [i][j][a][b]. */
  sums: Vector;
  length: i32;

  constructor(
    public layer: Layer,
    parameterCount: i32,
    public interact: bool,
  ) {
    const units = layer.units;
    const size = units * layer.fan;
    const unitPairs = interact ? triangle(units) : units;
    const length = unitPairs * triangle(layer.fan) + size * (parameterCount - layer.offset - size);
    this.tangent = Rows.zeros(units);
    this.outputTangent = Rows.zeros(units);
    this.q = Rows.zeros(units);
    this.unitPairs = unitPairs;
    this.length = length;
    this.sums = Vector.zeros(length + 1);
  }

  /** The block that pairs unit i of this layer with all of a later one, as [j][a][b]. */
  @inline block(i: i32, later: Layer): Vector {
    const layer = this.layer;
    const size = layer.units * layer.fan;
    const start = this.unitPairs * triangle(layer.fan) + size * (later.offset - layer.offset - size);
    return this.sums.from(start + i * later.units * layer.fan * later.fan);
  }
}

/** Sums second derivatives chunk by chunk, in memory that does not depend on the number of samples. */
@final @unmanaged class Curvature {
  private first: Stage;
  private last: Stage;
  private panel: Rows = Rows.zeros(PANEL);
  private gathered: Rows;
  private outputs: OutputCurvature;

  /** The Hessian if `exact`, otherwise the Gauss–Newton matrix. */
  constructor(
    private network: Network,
    private exact: bool,
    couples: bool,
  ) {
    const count = network.parameterCount;
    const first = new Stage(network.first, count, couples || network.first != network.last);
    let last = first;
    for (let layer = network.first.next; layer; layer = layer!.next) {
      const stage = new Stage(layer, count, couples || layer != network.last);
      stage.previous = last;
      last.next = stage;
      last = stage;
    }
    let mostGathered = 0;
    for (let stage: Stage | null = first; stage; stage = stage.next)
      if (stage.interact) mostGathered = max(mostGathered, min(stage.unitPairs, GATHERED + stage.layer.units));
    this.first = first;
    this.last = last;
    this.gathered = Rows.zeros(mostGathered);
    this.outputs = new OutputCurvature(network);
  }

  /** Adds `factor`/2 times the current chunk's loss, after `backward` with the same factor. */
  addChunk(factor: f64): void {
    if (this.exact) this.network.bend(factor, this.panel.row(0));
    this.outputs.take(factor, this.exact);
    for (let stage = this.first; stage != this.last; stage = stage.next!) this.addHiddenLayer(stage);
    this.addOutputLayer(this.last);
  }

  isFinite(): bool {
    for (let stage: Stage | null = this.first; stage; stage = stage.next)
      if (!areFinite(stage.sums, stage.length)) return false;
    return true;
  }

  /** Writes the whole symmetric matrix. */
  write(out: Matrix): void {
    for (let stage: Stage | null = this.first; stage; stage = stage.next) {
      writeOwnBlock(out, stage);
      for (let later = stage.layer.next; later; later = later!.next) writeBlock(out, stage, later);
    }
  }

  private addOutputLayer(stage: Stage): void {
    if (!stage.interact) return this.addOwnBlock(stage, this.outputs.diagonal, 0, stage.unitPairs);
    for (let i = 0, waiting = 0; i < stage.layer.units; i++) {
      this.outputs.column(this.gathered.from(waiting), i);
      waiting = this.gather(stage, i, waiting);
    }
  }

  /** Counts unit i's rows of Q in among those `waiting`, adds them all if it is time, and returns how many still wait. */
  private gather(stage: Stage, i: i32, waiting: i32): i32 {
    waiting += i + 1;
    if (waiting < GATHERED && i < stage.layer.units - 1) return waiting;
    this.addOwnBlock(stage, this.gathered, triangle(i + 1) - waiting, waiting);
    return 0;
  }

  private addHiddenLayer(stage: Stage): void {
    const parameters = this.network.parameters,
      width = this.network.width;
    const layer = stage.layer;
    const next = stage.next!;
    let waiting = 0;
    for (let i = 0; i < layer.units; i++) {
      this.follow(stage, i);
      for (let later: Stage | null = next; later; later = later.next) this.addBlock(stage, i, later);
      const q = this.gathered.from(waiting);
      next.layer.pull(q, i + 1, parameters, next.q, layer.slope, width);
      if (this.exact) axpy(q.row(i), q.row(i), 1, layer.curvature.row(i), width);
      waiting = this.gather(stage, i, waiting);
    }
    if (!this.exact) return;
    // Towards the next layer, da is σ′ᵢ at b = i and 0 elsewhere, so one product serves every i.
    const above = next.layer;
    const step = above.units * layer.fan * above.fan + 1;
    this.addTriples(stage.block(0, above), above.fan, step, above.delta, above.units, layer, layer.slope, layer.units);
  }

  /** Fills the tangents and Q of every later stage, for a nudge to unit i of `source`. */
  private follow(source: Stage, i: i32): void {
    const parameters = this.network.parameters,
      width = this.network.width;
    let stage = source.next!;
    stage.layer.push(stage.tangent, parameters, source.layer.slope.from(i), i, 1, width);
    for (let next = stage.next; next; next = next!.next) {
      const layer = stage.layer;
      for (let k = 0; k < layer.units; k++) {
        multiply(stage.outputTangent.row(k), layer.slope.row(k), stage.tangent.row(k), width);
      }
      next.layer.push(next.tangent, parameters, stage.outputTangent, 0, layer.units, width);
      stage = next;
    }
    this.outputs.times(stage.q, stage.tangent);
    for (let below = stage.previous!; below != source; below = below.previous!) {
      const layer = below.layer;
      stage.layer.pull(below.q, layer.units, parameters, stage.q, layer.slope, width);
      for (let k = 0; this.exact && k < layer.units; k++) {
        addProducts(below.q.row(k), layer.curvature.row(k), below.tangent.row(k), width);
      }
      stage = below;
    }
  }

  private addBlock(stage: Stage, i: i32, later: Stage): void {
    const layer = later.layer;
    const block = stage.block(i, layer);
    this.addTriples(block, layer.fan, 1, later.q, layer.units, stage.layer, layer.input, layer.fan);
    if (this.exact && later != stage.next) {
      this.addTriples(
        block,
        layer.fan,
        1,
        layer.delta,
        layer.units,
        stage.layer,
        later.previous!.outputTangent,
        layer.inputs,
      );
    }
  }

  /** `count` rows of Q, from unit pair `start` on, against each pair of the layer's inputs. */
  private addOwnBlock(stage: Stage, q: Rows, start: i32, count: i32): void {
    const layer = stage.layer;
    const pairs = triangle(layer.fan);
    this.addTriples(stage.sums.from(start * pairs), 1, pairs, layer.input, layer.fan, layer, q, count, true);
  }

  /** out[(j,a)·pairStep + b·zStep] += Σₙ xⱼ·inputₐ·z_b over the inputs of `layer`; only a ≤ j if `symmetric`. */
  private addTriples(
    out: Vector,
    pairStep: i32,
    zStep: i32,
    x: Rows,
    xCount: i32,
    layer: Layer,
    z: Rows,
    zCount: i32,
    symmetric: bool = false,
  ): void {
    const panel = this.panel,
      width = this.network.width;
    let formed = 0;
    for (let j = 0; j < xCount; j++) {
      const inputs = symmetric ? j + 1 : layer.fan;
      for (let a = 0; a < inputs; a++) {
        multiply(panel.row(formed++), x.row(j), layer.input.row(a), width);
        if (formed == PANEL || (j == xCount - 1 && a == inputs - 1)) {
          addDots(out, pairStep, zStep, panel, formed, z, zCount, width);
          out = out.from(formed * pairStep);
          formed = 0;
        }
      }
    }
  }
}

function writeOwnBlock(out: Matrix, stage: Stage): void {
  const layer = stage.layer;
  const units = layer.units,
    fan = layer.fan;
  for (let p = layer.offset; !stage.interact && p < out.rows; p++) fill(out.row(p).from(layer.offset), 0, units * fan);
  const square = Vector.zeros(fan * fan);
  for (let i = 0; i < units; i++) {
    for (let j = stage.interact ? 0 : i; j <= i; j++) {
      const sums = stage.sums.from((stage.interact ? triangle(i) + j : i) * triangle(fan));
      for (let a = 0, at = 0; a < fan; a++)
        for (let b = 0; b <= a; b++) square[a * fan + b] = square[b * fan + a] = sums[at++];
      writeSquare(out, layer, i, j, square);
      if (j < i) writeSquare(out, layer, j, i, square);
    }
  }
}

function writeSquare(out: Matrix, layer: Layer, i: i32, j: i32, square: Vector): void {
  const inputs = layer.inputs;
  for (let a = 0; a < layer.fan; a++, square = square.from(layer.fan)) {
    const row = out.row(layer.index(i, a));
    scale(row.from(layer.index(j, 0)), 1, square, inputs);
    if (layer.biased) row[layer.index(j, inputs)] = square[inputs];
  }
}

function writeBlock(out: Matrix, stage: Stage, later: Layer): void {
  const layer = stage.layer;
  for (let i = 0; i < layer.units; i++) {
    let sums = stage.block(i, later);
    for (let j = 0; j < later.units; j++) {
      for (let a = 0; a < layer.fan; a++) {
        const p = layer.index(i, a);
        for (let b = 0; b < later.fan; b++) {
          const q = later.index(j, b);
          out.row(p)[q] = out.row(q)[p] = sums[b];
        }
        sums = sums.from(later.fan);
      }
    }
  }
}

/**
 * The Hessian of the mean loss if `exact`, otherwise its Gauss–Newton matrix; null if it overflows. A `packed` one has no
 * padding, and is for the host alone.
 */
export function curvatureMatrix(network: Network, samples: Samples, exact: bool, packed: bool): Matrix | null {
  const curvature = new Curvature(network, exact, samples.classifies && samples.outputs > 1);
  const factor = 2 / samples.values;
  for (let chunk = 0; chunk < samples.chunks; chunk++) {
    progress(Task.Samples, chunk, samples.chunks);
    network.forward(samples, chunk, exact ? 2 : 1);
    network.loss.value();
    if (exact) network.backward(factor);
    curvature.addChunk(factor);
  }
  if (!curvature.isFinite()) return null;
  const matrix = new Matrix(network.parameterCount, network.parameterCount, packed);
  curvature.write(matrix);
  return matrix;
}
