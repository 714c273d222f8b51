// What happens to a network's function when its weights move along one of its directions. It works inside the
// encoding, as the spectrum does, where no step can overflow an exponential.

import { encoded } from "../../engine/encode.ts";
import { withinEncoding } from "../../fibre/encoded.ts";
import { stepAlong } from "../../figures.ts";
import { type Analysis, type Dataset, dataset, flatten, gradient, type Network, predict } from "../../index.ts";
import { toMatrix, toRows } from "../../model/matrix.ts";

/** Steps grow geometrically, up to the weights' own length, so that stiff and sloppy directions share one axis. */
export const STEPS_PER_DECADE = 4;
/** A direction's reach ends once the function has changed by this many deviations. */
const WRECKED = 1;
const MOST_DIRECTIONS = 32;
const MOST_ROWS = 96;
const SETTLING_STEPS = 5;
const MOST_ADJUSTING = 12;

export interface Stop {
  /** From encoded inputs to encoded outputs. */
  readonly network: Network;
  /** The root mean square change in the outputs, in scaled units. */
  readonly change: number;
}

export class Probe {
  /** Places in the spectrum, stiffest first: all of them, or an even choice. */
  readonly places: number[];
  /** The number of steps to either side. */
  readonly steps: number;
  /** Some of the target's points, encoded, and the outputs there. */
  readonly rows: number[][];
  readonly fitted: number[][];
  private readonly analysis: Analysis;
  private readonly start: Stop;
  private readonly asFitted: Dataset;
  private readonly length: number;
  private readonly followsValley: boolean;
  private readonly walks = new Map<string, Stop[]>();

  /** The first step is well within `tolerance` even along the stiffest direction. */
  constructor(analysis: Analysis, followsValley: boolean, tolerance: number) {
    const { parameters, preview, network, gaussNewton } = analysis;
    const count = Math.min(parameters, MOST_DIRECTIONS);
    this.analysis = analysis;
    this.places = Array.from({ length: count }, (_, k) => Math.round((k * (parameters - 1)) / Math.max(1, count - 1)));
    this.start = { network: withinEncoding(network), change: 0 };
    const rows = preview.x.filter((_, i) => i % Math.ceil(preview.x.length / MOST_ROWS) === 0);
    this.rows = toRows(encoded(network.encoding?.inputs, toMatrix(rows, "x")));
    this.fitted = predict(this.start.network, this.rows);
    this.asFitted = dataset(this.rows, this.fitted);
    this.followsValley = followsValley;
    this.length = Math.hypot(...flatten(network)) || 1;
    const stiffest = (tolerance * Math.sqrt(2 / gaussNewton.eigenvalues[0])) / this.length;
    this.steps = STEPS_PER_DECADE * Math.max(2, Math.min(10, Math.ceil(-Math.log10(stiffest / 4))));
  }

  /** How far along its direction a step lies, as a share of the weights' length. */
  shareAt(step: number): number {
    return Math.sign(step) * 10 ** ((Math.abs(step) - this.steps) / STEPS_PER_DECADE);
  }

  /** How far the weights really are from where they began, as such a share. */
  distanceOf({ network }: Stop): number {
    const before = flatten(this.start.network);
    return Math.hypot(...flatten(network).map((value, p) => value - before[p])) / this.length;
  }

  /** The stops so far to one side, from the fitted network on. The bars and the handle both read these, so they agree. */
  walk(place: number, side: number): Stop[] {
    const key = `${place} ${side}`;
    return this.walks.get(key) ?? this.walks.set(key, [this.start]).get(key)!;
  }

  /** Takes one more step. False at the end of the direction's reach. */
  advance(place: number, side: number): boolean {
    const walk = this.walk(place, side);
    const [last, step] = [walk.at(-1)!, walk.length];
    if (step > this.steps || !(last.change <= WRECKED)) return false;
    const stride = side * this.length * (this.shareAt(step) - this.shareAt(step - 1));
    const straight = stepAlong(last.network, this.analysis.eigenvectors![place], stride);
    walk.push(this.settled(straight, this.followsValley ? place : 0));
    return true;
  }

  /** The step nearest to `wanted` that is within the direction's reach. */
  reached(place: number, wanted: number): { step: number; stop: Stop } {
    const side = wanted < 0 ? -1 : 1;
    const walk = this.walk(place, side);
    while (walk.length <= Math.abs(wanted) && this.advance(place, side));
    const step = Math.min(Math.abs(wanted), walk.length - 1);
    return { step: side * step, stop: walk[step] };
  }

  /** A sloppy valley curves, so a straight step climbs its wall. Damped steps along the `stiffer` directions come back down. */
  private settled(start: Network, stiffer: number): Stop {
    const { eigenvectors, gaussNewton } = this.analysis;
    let network = start;
    let here = gradient(start, this.asFitted);
    let damping = 1e-6 * gaussNewton.eigenvalues[0];
    for (let step = 0; step < SETTLING_STEPS && stiffer > 0; step++) {
      const correction = new Float64Array(here.gradient.length);
      for (let k = 0; k < Math.min(stiffer, MOST_ADJUSTING); k++) {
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
      else damping *= 30;
    }
    return { network, change: Math.sqrt(here.loss) };
  }
}
