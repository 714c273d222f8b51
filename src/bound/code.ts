// The largest error of a network as generated code: its exact gap to a reference, plus the most that rounding can add.
// A search for a network and its export both ask here, so they agree.

import { predictions } from "../engine/encode.ts";
import { hasLevels } from "../model/encoding.ts";
import { type Matrix, rowOf, stacked, toMatrix } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { evaluateFormula, type Formula } from "../target/expression.ts";
import { checkPoints } from "./check-points.ts";
import { MOST_PROVEN_INPUTS } from "./gap.ts";
import { exactly } from "./interval.ts";
import { type Bound, proveGap } from "./prove.ts";
import { type Rounding, roundingBound } from "./rounding.ts";
import { searchPeaks } from "./search.ts";

export interface CodeError {
  /** If it is not proven, it is the most that was found. */
  readonly most: number;
  readonly proven: boolean;
  readonly witness: number[];
}

export interface CodeCheck {
  /** Against a network, the inputs count as yet to be rounded, since they stand for a table's rows. */
  readonly reference: Network | Formula;
  readonly domain: readonly Range[];
  readonly rounding: Rounding;
  readonly relative: boolean;
  /** The error that must not be passed, if there is one. */
  readonly limit?: number;
}

/** Runs a proof to its end, perhaps with pauses. */
export type Runner = <Result>(proof: Generator<number, Result>) => Result | Promise<Result>;

const MOST_PARAMETERS_TO_PROVE = 700;
/** The share of the prover's budget where no limit is at stake, with one input and with several. */
const DESCRIPTIVE_EFFORT = [0.3, 0.05];
/** Rounding is bounded at as many points as this many parameters allow, within these counts. */
const ROUNDED_POINTS = { work: 1e4, counts: [8, 128] };

export function roundingFor({ reference, rounding }: CodeCheck): Rounding {
  return { ...rounding, roundsInputs: "layers" in reference };
}

/** Each row's largest error, with `allowances` added. NaN where the reference has no value. */
function errorsAt(code: Network, { reference, relative }: CodeCheck, x: Matrix, allowances?: number[][]): Float64Array {
  const wanted = "layers" in reference ? predictions(reference, x) : evaluateFormula(reference, x);
  const got = predictions(code, x);
  const errors = new Float64Array(x.rows).fill(NaN);
  wanted.data.forEach((value, i) => {
    const [row, k] = [Math.floor(i / wanted.columns), i % wanted.columns];
    const error = (Math.abs(got.data[i] - value) + (allowances?.[row][k] ?? 0)) / (relative ? Math.abs(value) : 1);
    if (Number.isFinite(value)) errors[row] = Math.max(errors[row] || 0, error >= 0 ? error : Infinity);
  });
  return errors;
}

/** Rounding is added at the first points, at the worst, and at some of the rest. */
function worstAmong(code: Network, check: CodeCheck, x: Matrix): CodeError {
  const [fewest, most] = ROUNDED_POINTS.counts;
  const count = Math.max(fewest, Math.min(most, Math.floor(ROUNDED_POINTS.work / parameterCount(code))));
  const gaps = errorsAt(code, check, x);
  const rows = [...gaps.keys()].filter((row) => gaps[row] >= 0);
  const stride = Math.ceil(rows.length / count);
  const picked = new Set([
    ...rows.filter((_, k) => k < count || k % stride === 0),
    ...rows.sort((a, b) => gaps[b] - gaps[a]).slice(0, count),
  ]);
  const points = [...picked].map((row) => Array.from(rowOf(x, row)));
  const bound = roundingBound(code, roundingFor(check));
  const errors = errorsAt(
    code,
    check,
    toMatrix(points, "x"),
    points.map((point) => bound(point.map(exactly))),
  );
  const worst = errors.indexOf(Math.max(...errors));
  return { most: errors[worst], proven: false, witness: points[worst] };
}

/** A bound that is within the limit, or else near what was found, is worth stating. */
export function fromProof({ lower, upper, witness, problem }: Bound, limit: number | undefined): CodeError {
  const proven = upper !== null && (problem === null || upper <= (limit ?? 2 * lower));
  return { most: proven ? upper : lower, proven, witness };
}

/** `code` is a plain network, with the weights that are written. */
export async function codeError(code: Network, check: CodeCheck, run: Runner): Promise<CodeError> {
  const { reference, domain, relative, limit } = check;
  const points = checkPoints(code, domain);
  const found = [worstAmong(code, check, points)];
  const isRefuted = (): boolean => found.some(({ most }) => most === Infinity || most > (limit ?? Infinity));
  const canProve =
    domain.length <= MOST_PROVEN_INPUTS &&
    !hasLevels(code.encoding?.inputs) &&
    parameterCount(code) <= MOST_PARAMETERS_TO_PROVE;
  if (canProve && !isRefuted()) {
    const effort = limit === undefined ? DESCRIPTIVE_EFFORT[Number(domain.length > 1)] : 1;
    const options = { relative, limit, effort, rounding: roundingFor(check) };
    const proof = fromProof(await run(proveGap(code, reference, domain, options)), limit);
    if (proof.proven) return proof;
    found.push(proof);
  }
  if (!("layers" in reference) && !isRefuted()) {
    const peaks = await searchPeaks((x) => errorsAt(code, check, x), domain);
    found.push(
      worstAmong(
        code,
        check,
        stacked([
          toMatrix(
            peaks.map(({ at }) => at),
            "x",
          ),
          points,
        ]),
      ),
    );
  }
  return found.reduce((a, b) => (b.most > a.most ? b : a));
}

/** The gap to a network that keeps code within a tolerance, when that network's own error is `own`. */
export function roomForGap(tolerance: number, own: number, relative: boolean): number {
  return (tolerance - own) / (relative ? 1 + own : 1);
}
