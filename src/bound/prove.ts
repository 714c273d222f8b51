// The largest gap between two functions of one input, by Taylor forms and bisection.

import { parameterCount, type Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { brief } from "../model/text.ts";
import { evaluateFormula, type Formula } from "../target/expression.ts";
import { type Enclosure, encloseFormula, encloseNetwork } from "./enclose.ts";
import { add, exactly, magnitude, mignitude, multiply, ONE, ZERO } from "./interval.ts";
import { negated, plus, type Series, variable } from "./series.ts";

export interface Bound {
  /** The gap is at least this at `witness`. It is 0 if no gap rose above rounding. */
  readonly lower: number;
  /** Proven: the gap is nowhere larger. Null if nothing could be proven. */
  readonly upper: number | null;
  readonly witness: number[];
  /** Null if the two are within 1%, or as close as rounding allows; otherwise why the search stopped. */
  readonly problem: string | null;
}

const CLOSE = 1.0095;
/** Pieces of the domain, times the size of the two functions: a few seconds. */
const BUDGET = 1.5e6;
const FEWEST_PIECES = 2000;

/** The least of the Taylor forms of each order: the polynomial at the middle, and a remainder over the piece. */
function taylorBound(atMiddle: Series, overPiece: Series, radius: number): number {
  let polynomial = ZERO;
  let reach = ONE;
  let least = Infinity;
  overPiece.forEach((remainder, k) => {
    least = Math.min(least, magnitude(add(polynomial, multiply(remainder, reach))));
    polynomial = add(polynomial, multiply(atMiddle[k], reach));
    reach = multiply(reach, [-radius, radius]);
  });
  return least;
}

function enclose(side: Network | Formula): { enclosure: Enclosure; size: number } {
  return "layers" in side
    ? { enclosure: encloseNetwork(side), size: parameterCount(side) }
    : { enclosure: encloseFormula(side), size: side.text.length };
}

/** An enclosure says nothing of where a formula is undefined, so a witness needs this check. */
function isDefinedAt(side: Network | Formula, x: number, output: number): boolean {
  if ("layers" in side) return true;
  return !Number.isNaN(evaluateFormula(side, { rows: 1, columns: 1, data: Float64Array.of(x) }).data[output]);
}

/** Bounds max |a − b| over the range and all outputs. It yields the percentage of its budget that is spent, so that it can be paused. */
export function* proveGap(a: Network, b: Network | Formula, range: Range): Generator<number, Bound> {
  const [first, second] = [enclose(a), enclose(b)];
  const budget = Math.max(FEWEST_PIECES, BUDGET / (first.size + second.size));
  const gaps = (x: Range): Series[] => {
    const subtracted = second.enclosure(variable(x));
    return first.enclosure(variable(x)).map((output, k) => plus(output, negated(subtracted[k])));
  };
  let lower = 0;
  let witness = range[0];
  const probe = (x: number): Series[] => {
    const here = gaps(exactly(x));
    here.forEach(([gap], k) => {
      if (mignitude(gap) > lower && isDefinedAt(b, x, k)) [lower, witness] = [mignitude(gap), x];
    });
    return here;
  };
  range.forEach(probe);

  let upper = 0;
  let problem: string | null = null;
  let examined = 0;
  let pieces = [range];
  while (pieces.length > 0) {
    const open: { piece: Range; middle: number; most: number }[] = [];
    for (const piece of pieces) {
      const middle = piece[0] / 2 + piece[1] / 2;
      const radius = Math.max(piece[1] - middle, middle - piece[0]) * (1 + 2 * Number.EPSILON);
      const here = probe(middle);
      // Adding the rounding of an evaluation makes the bound hold for computed outputs too.
      const rounding = Math.max(...here.map(([[low, high]]) => high - low));
      const most = Math.max(...gaps(piece).map((gap, k) => taylorBound(here[k], gap, radius))) + rounding;
      if (most < Infinity && most <= 4 * rounding + lower) upper = Math.max(upper, most);
      else open.push({ piece, middle, most: most || Infinity });
      yield Math.ceil((100 * ++examined) / budget);
    }
    pieces = [];
    for (const { piece, middle, most } of open) {
      const splits = middle > piece[0] && middle < piece[1];
      if (most > CLOSE * lower && splits && examined + pieces.length < budget) {
        pieces.push([piece[0], middle], [middle, piece[1]]);
        continue;
      }
      upper = Math.max(upper, most);
      const place = brief(Math.abs(middle) < 1e-12 * (range[1] - range[0]) ? 0 : middle, 6);
      if (most === Infinity) {
        return {
          lower,
          upper: null,
          witness: [witness],
          problem: `the gap cannot be bounded near ${place}, where there may be a pole or a 0/0`,
        };
      }
      if (most > CLOSE * lower) problem = splits ? "the work budget ran out" : `the functions jump near ${place}`;
    }
  }
  return { lower, upper, witness: [witness], problem: upper > CLOSE * lower ? problem : null };
}
