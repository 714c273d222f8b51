// What happens to a network's function when its weights move along one of its directions.

import { stepAlong } from "../../figures.ts";
import { type Analysis, flatten, type Network, predict } from "../../index.ts";

/** Steps are percentages of the weights' own length, up to this. */
export const REACH = 25;
const MOST_DIRECTIONS = 64;
const MOST_ROWS = 96;

export class Probe {
  /** Places in the spectrum, stiffest first: all of them, or an even choice. */
  readonly places: number[];
  private readonly analysis: Analysis;
  private readonly rows: number[][];
  private readonly fitted: number[][];
  private readonly length: number;

  constructor(analysis: Analysis) {
    const { parameters, preview, network } = analysis;
    const count = Math.min(parameters, MOST_DIRECTIONS);
    this.analysis = analysis;
    this.places = Array.from({ length: count }, (_, k) => Math.round((k * (parameters - 1)) / Math.max(1, count - 1)));
    this.rows = preview.x.filter((_, i) => i % Math.ceil(preview.x.length / MOST_ROWS) === 0);
    this.fitted = predict(network, this.rows);
    this.length = Math.hypot(...flatten(network)) || 1;
  }

  moved(place: number, percent: number): Network {
    return stepAlong(this.analysis.network, this.analysis.eigenvectors![place], (percent / 100) * this.length);
  }

  /** The root mean square change of the outputs, in the network's scaled units. */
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
