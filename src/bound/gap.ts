// What can be said of the gap between two functions at one point, and over one box.

import type { Network } from "../model/network.ts";
import { evaluateFormula, type Formula } from "../target/expression.ts";
import { type Box, inputsOver, pointAlong } from "./box.ts";
import { enclose, type Enclosure } from "./enclose.ts";
import { exactly, magnitude, mignitude } from "./interval.ts";
import { over } from "./operations.ts";
import { basisOf, extremeOf } from "./polynomial.ts";
import { type Rounding, roundingBound } from "./rounding.ts";
import { minus, type Model, type Space, within } from "./taylor.ts";

/** Of the Taylor models. From 6 to 9 the work on fitted networks is about level; higher orders suit cancelling weights. */
const ORDER = 8;
export const MOST_PROVEN_INPUTS = 3;

export interface AtPoint {
  /** For the output with the largest gap. It is 0 where the formula is undefined. */
  readonly least: number;
  readonly most: number;
  /** How much of the difference is rounding, unless it is at a jump. */
  readonly rounding: number;
  /** Whether it is too close to a jump to tell the side. */
  readonly isAtJump: boolean;
}

export interface OverBox {
  readonly most: number;
  /** Where the gap seems to be largest, and about how large. */
  readonly peak: number[];
  readonly estimate: number;
  /** How much narrowing each axis promises to help. All 0 if that is unknown. */
  readonly blame: readonly number[];
}

/** One output's signed gap, and what the rounding of generated code may add to its size. */
interface Difference extends Model {
  readonly allowance: number;
}

export class Gap {
  private readonly other: Network | Formula;
  private readonly relative: boolean;
  private readonly first: Enclosure;
  private readonly second: Enclosure;
  private readonly rounding: ReturnType<typeof roundingBound> | undefined;
  private readonly points: Space;
  private readonly boxes: Space;

  constructor(network: Network, other: Network | Formula, inputs: number, relative: boolean, rounding?: Rounding) {
    this.rounding = rounding && roundingBound(network, rounding);
    this.other = other;
    this.relative = relative;
    this.first = enclose(network);
    this.second = enclose(other);
    this.points = { basis: basisOf(1, 0), work: 0 };
    this.boxes = { basis: inputs > MOST_PROVEN_INPUTS ? this.points.basis : basisOf(inputs, ORDER), work: 0 };
  }

  get work(): number {
    return this.points.work + this.boxes.work;
  }

  /** `least` is checked only if it is over `record`. */
  at(point: readonly number[], record: number): AtPoint {
    const cases = this.models(point.map((value) => within(this.points, exactly(value))));
    let [least, most, rounding] = [0, 0, 0];
    for (const output of cases[0].keys()) {
      const ranges = cases.map((gaps) => gaps[output].range);
      const allowances = cases.map((gaps) => gaps[output].allowance);
      const here = Math.min(...ranges.map(mignitude)) + Math.min(...allowances);
      if (here > least && (here <= record || this.isDefinedAt(point, output))) least = here;
      most = Math.max(most, ...ranges.map((range, k) => magnitude(range) + allowances[k]));
      rounding = Math.max(rounding, ...ranges.map(([low, high]) => high - low));
    }
    return { least, most, rounding, isAtJump: cases.length > 1 };
  }

  /** No effort goes into a bound below `goal`. */
  over(box: Box, goal: number): OverBox {
    const { basis } = this.boxes;
    const cases = this.models(inputsOver(this.boxes, box));
    const bounds = cases.flat().map(({ terms, error, range, blame, allowance }): OverBox => {
      const enough = Math.max(0, goal - allowance);
      const slack = error / 4 + 1e-3 * Math.max(goal, allowance);
      const { most, seen, at, halvings } = extremeOf(basis, terms, enough - error, slack);
      this.boxes.work += (1 + halvings) * (1000 + 40 * terms.length);
      return {
        most: Math.min(magnitude(range), (most + error) * (1 + 2 * Number.EPSILON)) + allowance,
        peak: box.map((side, k) => pointAlong(side, at[k])),
        estimate: seen - error,
        // With a small error the excess is the polynomial's own, or comes from a case that holds in part of the box.
        blame:
          cases.length === 1 && allowance <= goal && error > (most + error - Math.max(seen, enough)) / 4
            ? blame
            : basis.exponents[0],
      };
    });
    return bounds.reduce((a, b) => (b.most > a.most ? b : a));
  }

  /** Whether the second function is bounded on a box, and may be 0 there. */
  mayVanish(box: Box): boolean {
    const values = this.second(inputsOver(this.boxes, box)).flat();
    return values.some(({ range }) => mignitude(range) === 0 && magnitude(range) < Infinity);
  }

  /** The signed gap of each output, in each case. */
  private models(inputs: readonly Model[]): Difference[][] {
    const [outputs] = this.first(inputs);
    const allowances = this.rounding?.(inputs.map(({ range }) => range));
    return this.second(inputs).map((targets) =>
      targets.map((target, k) => {
        const difference = minus(outputs[k], target);
        const allowance = allowances?.[k] ? allowances[k] / (this.relative ? mignitude(target.range) : 1) : 0;
        return { ...(this.relative ? over(difference, target) : difference), allowance };
      }),
    );
  }

  /** A model says nothing of where a formula is undefined. */
  private isDefinedAt(point: readonly number[], output: number): boolean {
    if ("layers" in this.other) return true;
    const x = { rows: 1, columns: point.length, data: Float64Array.from(point) };
    return !Number.isNaN(evaluateFormula(this.other, x).data[output]);
  }
}
