// What it takes for a tolerance to hold in float32 code.

import { codeError, roomForGap } from "../bound/code.ts";
import { exactly } from "../bound/interval.ts";
import { ANY_FLOAT32, roundingBound } from "../bound/rounding.ts";
import { encoded, predictions } from "../engine/encode.ts";
import { finish } from "../engine/training.ts";
import { type Encoding, levelsOf } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { type Matrix, toMatrix, toRows } from "../model/matrix.ts";
import { type FittedTo, type Network, withEncoding } from "../model/network.ts";
import { plainNetwork } from "../model/plain.ts";
import { halfUlp, roundoff } from "../model/precision.ts";
import { columnMoments, columnRanges, largestMagnitude } from "../model/statistics.ts";
import { brief, quoted, roundedUp } from "../model/text.ts";
import { onLevels, trainingPoints } from "../target/points.ts";
import type { Problem } from "../target/problem.ts";
import { judgedSamples, type Metric, truthOf } from "../fit/error.ts";
import type { Verdict } from "./judge.ts";
import type { Workload } from "./workload.ts";

/** The samples at which a search bounds rounding. */
const PROBES = 10;
/** Tolerances, in roundings of the largest output: those that searches meet, and one that nothing can. */
const ROUNDINGS = { network: 64, spline: 8, impossible: 2 };
/** An input's numbers may be this share of its range apart. */
const COARSEST = 1e-3;

const probes = new WeakMap<Problem["fittedTo"], number[][]>();

/** The two far corners of the domain, and some points between. */
function probesOf({ fittedTo, encoding }: Problem): number[][] {
  if (!probes.has(fittedTo)) {
    const samples = toRows(onLevels(trainingPoints(fittedTo.domain, PROBES), encoding));
    probes.set(fittedTo, [...[0, 1].map((end) => fittedTo.domain.map((range) => range[end])), ...samples]);
  }
  return probes.get(fittedTo)!;
}

/** About the most that float32 adds to a network's error, the rounding of its weights included, if that counts. */
export function roundingMargin(network: Network, { problem, metric, float32 }: Workload): number {
  if (!float32 || problem.encoding?.link) return 0;
  const whole = withEncoding(network, problem.encoding);
  const rounding = { ...ANY_FLOAT32, roundsWeights: true, roundsInputs: metric === "nrmse" || !problem.formula };
  const bound = roundingBound(plainNetwork(whole, "float64"), rounding);
  const points = probesOf(problem);
  const { deviations } = truthOf(judgedSamples(problem), problem.encoding);
  const outputs = metric === "relative" ? toRows(predictions(whole, toMatrix(points, "x"))) : [];
  const unitOf = (row: number, k: number): number => (metric === "nrmse" ? deviations[k] : (outputs[row]?.[k] ?? 1));
  return largestMagnitude(
    points.flatMap((point, row) => bound(point.map(exactly)).map((error, k) => error / unitOf(row, k))),
  );
}

/** A verdict on a largest error, after the check that an export in float32 will make, if that counts. */
export async function inFloat32(
  { problem, metric, float32 }: Workload,
  tolerance: number,
  verdict: Verdict,
): Promise<Verdict> {
  if (!float32 || !verdict.holds || metric === "nrmse") return verdict;
  const { network, bound } = verdict;
  const { formula, fittedTo } = problem;
  const relative = metric === "relative";
  const limit = formula ? tolerance : roomForGap(tolerance, verdict.error, relative);
  const check = { reference: formula ?? network, domain: fittedTo.domain, rounding: ANY_FLOAT32, relative, limit };
  const { proven, most, witness } = await codeError(plainNetwork(network, "float32"), check, finish);
  const holds = most <= limit;
  const error = formula ? most : verdict.error + most;
  if (!formula) return { ...verdict, holds, error };
  const upper = proven
    ? { upper: Math.max(most, verdict.error) }
    : { upper: null, problem: bound?.problem ?? "the work budget ran out" };
  return { ...verdict, holds, error, bound: bound && { ...bound, ...upper }, counterexamples: holds ? [] : [witness] };
}

/** One rounding of the largest of some outputs, by a metric. A log scale's exponent is rounded too. */
function resolution(outputs: Matrix, encoding: Encoding | undefined, metric: Metric): number {
  const [moments, inner] = [columnMoments(outputs), columnRanges(encoded(encoding?.outputs, outputs))];
  return largestMagnitude(
    columnRanges(outputs).map((range, k) => {
      const size = largestMagnitude(range);
      const isLog = encoding?.outputs[k].kind === "log";
      const share = roundoff("float32") * (isLog ? 1 + largestMagnitude(inner[k]) : 1);
      return metric === "relative" ? share : (share * size) / (metric === "nrmse" ? moments[k].deviation : 1);
    }),
  );
}

/** A tolerance that a search for float32 can be expected to meet, for a target with these outputs. */
export function reachableTolerance(
  outputs: Matrix,
  encoding: Encoding | undefined,
  metric: Metric,
  kind: "network" | "spline",
): number {
  return ROUNDINGS[kind] * resolution(outputs, encoding, metric);
}

/** Says which input float32 cannot resolve on its range, if there is one. */
export function coarseInput({ inputs, domain }: FittedTo, encoding: Encoding | undefined): string | undefined {
  const spacings = domain.map((range) => 2 * halfUlp(largestMagnitude(range), "float32"));
  const k = domain.findIndex(
    ([low, high], i) => low < high && !levelsOf(encoding?.inputs[i]) && spacings[i] > COARSEST * (high - low),
  );
  if (k < 0) return undefined;
  return `The input ${quoted(inputs[k])} runs from ${domain[k][0]} to ${domain[k][1]}, where float32's numbers are ${brief(spacings[k])} apart. Subtract its offset first.`;
}

/** Refuses at once what no float32 code could do. */
export function checkFloat32Target(
  problem: Problem,
  metric: Metric,
  tolerance: number | undefined,
  kind: "network" | "spline" = "network",
): void {
  const { fittedTo, encoding, data } = problem;
  const coarse = coarseInput(fittedTo, encoding);
  if (coarse) throw new InputError(coarse);
  if (tolerance === undefined || data.labelled) return;
  const { y } = truthOf(data, encoding);
  if (tolerance > ROUNDINGS.impossible * resolution(y, encoding, metric)) return;
  throw new InputError(
    `float32 has too few digits for a tolerance of ${brief(tolerance)} on this target. Try ${roundedUp(reachableTolerance(y, encoding, metric, kind), 1)}, or leave out --float32.`,
  );
}
