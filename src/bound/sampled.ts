// The largest gap between two functions of too many inputs for a proof, as far as a search can find it.

import { predictions } from "../engine/encode.ts";
import { type Matrix, toMatrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { evaluateFormula, type Formula } from "../target/expression.ts";
import { Gap, MOST_PROVEN_INPUTS } from "./gap.ts";
import type { Bound } from "./prove.ts";
import { checkLogInputs, describePlace, reachesZero } from "./refusals.ts";
import { searchPeaks } from "./search.ts";

export interface SearchOptions {
  readonly relative: boolean;
  readonly signal?: AbortSignal;
}

/** A value this far below those at both ends of a bisection is a zero, and not a jump or a pole. */
const VANISHED = 1e-9;

/** A zero on the line between two points where `valueAt` has opposite signs, or null. */
function zeroBetween(valueAt: (point: number[]) => number, negative: number[], positive: number[]): number[] | null {
  const scale = valueAt(positive) - valueAt(negative);
  for (let round = 0; round < 60; round++) {
    const middle = negative.map((value, k) => value / 2 + positive[k] / 2);
    if (valueAt(middle) < 0) negative = middle;
    else positive = middle;
  }
  return valueAt(positive) - valueAt(negative) <= VANISHED * scale ? positive : null;
}

/** Refuses a target that is 0 at one of the points, or between two of them. */
function checkNoZero(valuesAt: (x: Matrix) => Matrix, x: Matrix, y: Matrix, domain: readonly Range[]): void {
  const row = (i: number): number[] => Array.from(x.data.subarray(i * x.columns, (i + 1) * x.columns));
  for (let output = 0; output < y.columns; output++) {
    const [negative, zero, positive] = [-1, 0, 1].map((sign) =>
      Math.floor(y.data.findIndex((value, i) => i % y.columns === output && Math.sign(value) === sign) / y.columns),
    );
    if (zero >= 0) throw reachesZero(row(zero), domain);
    if (negative < 0 || positive < 0) continue;
    const place = zeroBetween((point) => valuesAt(toMatrix([point], "x")).data[output], row(negative), row(positive));
    if (place) throw reachesZero(place, domain);
  }
}

export async function searchGap(
  network: Network,
  other: Network | Formula,
  domain: readonly Range[],
  { relative, signal }: SearchOptions,
): Promise<Bound> {
  for (const source of [network, other]) checkLogInputs(source, domain);
  const targetsAt = (x: Matrix): Matrix => ("layers" in other ? predictions(other, x) : evaluateFormula(other, x));
  const [peak] = await searchPeaks((x) => {
    signal?.throwIfAborted();
    const [outputs, targets] = [predictions(network, x), targetsAt(x)];
    if (relative) checkNoZero(targetsAt, x, targets, domain);
    const errors = new Float64Array(x.rows).fill(NaN);
    targets.data.forEach((target, i) => {
      const error = Math.abs(outputs.data[i] - target) / (relative ? Math.abs(target) : 1);
      const row = Math.floor(i / targets.columns);
      if (error >= (errors[row] || 0)) errors[row] = error;
    });
    return errors;
  }, domain);
  const witness = peak?.at ?? domain.map(([low]) => low);
  // Intervals at the witness keep rounding from passing for a gap.
  const { least } = new Gap(network, other, domain.length, relative).at(witness, 0);
  const problem =
    peak?.error === Infinity
      ? `the gap is infinite at ${describePlace(witness, domain)}`
      : `a proof takes at most ${MOST_PROVEN_INPUTS} inputs`;
  return { lower: least, upper: null, witness, problem };
}
