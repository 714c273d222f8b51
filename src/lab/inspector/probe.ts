// What happens to a network's function when its weights move along one of its directions. It works inside the
// encoding, as the spectrum does, where no step can overflow an exponential.

import { encoded } from "../../engine/encode.ts";
import { withinEncoding } from "../../fibre/encoded.ts";
import { stepAlong } from "../../figures.ts";
import { type Analysis, type Dataset, dataset, flatten, gradient, type Network, predict } from "../../index.ts";
import { toMatrix, toRows } from "../../model/matrix.ts";

/** Steps are percentages of the weights' own length, up to this. */
export const REACH = 25;
const MOST_DIRECTIONS = 64;
const MOST_ROWS = 96;
const SETTLING_STEPS = 16;
const MOST_ADJUSTING = 12;

export class Probe {
  /** Places in the spectrum, stiffest first: all of them, or an even choice. */
  readonly places: number[];
  private readonly analysis: Analysis;
  private readonly network: Network;
  private readonly rows: number[][];
  private readonly fitted: number[][];
  private readonly asFitted: Dataset;
  private readonly length: number;
  private readonly followsValley: boolean;

  constructor(analysis: Analysis, followsValley: boolean) {
    const { parameters, preview, network } = analysis;
    const count = Math.min(parameters, MOST_DIRECTIONS);
    this.analysis = analysis;
    this.places = Array.from({ length: count }, (_, k) => Math.round((k * (parameters - 1)) / Math.max(1, count - 1)));
    this.network = withinEncoding(network);
    const rows = preview.x.filter((_, i) => i % Math.ceil(preview.x.length / MOST_ROWS) === 0);
    this.rows = toRows(encoded(network.encoding?.inputs, toMatrix(rows, "x")));
    this.fitted = predict(this.network, this.rows);
    this.asFitted = dataset(this.rows, this.fitted);
    this.followsValley = followsValley;
    this.length = Math.hypot(...flatten(network)) || 1;
  }

  /** From encoded inputs to encoded outputs. */
  moved(place: number, percent: number): Network {
    const straight = stepAlong(this.network, this.analysis.eigenvectors![place], (percent / 100) * this.length);
    return this.followsValley ? this.settled(straight, place) : straight;
  }

  /** A sloppy valley curves, so a straight step climbs its wall. Damped steps along the stiffer directions come back down. */
  private settled(start: Network, place: number): Network {
    const { eigenvectors, gaussNewton } = this.analysis;
    let network = start;
    let here = gradient(start, this.asFitted);
    let damping = 1e-6 * gaussNewton.eigenvalues[0];
    for (let step = 0; step < SETTLING_STEPS && place > 0; step++) {
      const correction = new Float64Array(here.gradient.length);
      for (let k = 0; k < Math.min(place, MOST_ADJUSTING); k++) {
        const direction = eigenvectors![k];
        const share =
          direction.reduce((sum, value, p) => sum + value * here.gradient[p], 0) /
          (gaussNewton.eigenvalues[k] + damping);
        direction.forEach((value, p) => (correction[p] -= share * value));
      }
      if (!correction.every(Number.isFinite)) break;
      const trial = stepAlong(network, correction, 1);
      const there = gradient(trial, this.asFitted);
      if (there.loss < here.loss) [network, here, damping] = [trial, there, damping / 2];
      else damping *= 10;
    }
    return network;
  }

  /** The root mean square change in the outputs of a `moved` network, in its scaled units. */
  change(network: Network): number {
    const scales = network.scaling?.outputScale;
    const gaps = predict(network, this.rows).flatMap((row, i) =>
      row.map((value, k) => (value - this.fitted[i][k]) / (scales?.[k] ?? 1)),
    );
    return Math.hypot(...gaps) / Math.sqrt(gaps.length);
  }

  /** How far a direction can be followed, to the given side, before the function has changed by the tolerance. */
  slack(place: number, side: 1 | -1, tolerance: number): number {
    let [inside, outside] = [0, 2 * REACH];
    for (let halving = 0; halving < 6 && inside < REACH; halving++) {
      const middle = (inside + outside) / 2;
      if (this.change(this.moved(place, side * middle)) <= tolerance) inside = middle;
      else outside = middle;
    }
    return side * inside;
  }
}
