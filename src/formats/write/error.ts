// The error of a network as it is written, in the user's units. Its largest errors are proven where they can be, and its
// NRMSE is sampled.

import { checkPoints } from "../../bound/check-points.ts";
import { type CodeError, codeError, roomForGap, type Runner } from "../../bound/code.ts";
import { predictions } from "../../engine/encode.ts";
import { normalisedDistance } from "../../fit/error.ts";
import { isLinear } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { foldFactors } from "../../model/factors.ts";
import { firstNonFinite, type Matrix, pickRows, stacked, toRows } from "../../model/matrix.ts";
import { type Accuracy, type Network, outputCount } from "../../model/network.ts";
import { checkColumns } from "../../model/parse-network.ts";
import { columnMoments, columnRanges, largestMagnitude, type Range } from "../../model/statistics.ts";
import { brief, quoted } from "../../model/text.ts";
import { segmentsError, segmentsOf } from "../../spline/segments.ts";
import { evaluateFormula, type Formula } from "../../target/expression.ts";
import { parseFormula } from "../../target/parse-formula.ts";
import { defaultSampleCount, holdoutPoints, onLevels, trainingPoints } from "../../target/points.ts";
import { float32Outputs } from "./float32.ts";
import type { Code, Errors } from "./format.ts";

export interface ExportError extends Errors {
  /** Measured against the formula; saved with the network; that plus the gap to float64; or only that gap. */
  readonly basis: "formula" | "stored" | "stored plus gap" | "gap";
  /** Whether the largest errors are proven: against the formula, or else for the gap. */
  readonly proven: boolean;
  /** For float32, the gap to the float64 network. Beside a formula, its largest is only sampled. */
  readonly gap?: Errors;
  /** Without a formula: the largest gap in a simulation, which in a wide network is far under the worst case. */
  readonly simulated?: number;
}

/** What an export is measured on. `accuracy` is the network's own, if that holds there. */
export interface Measurement {
  readonly network: Network;
  readonly code: Code;
  readonly domain: readonly Range[];
  readonly accuracy: Accuracy | undefined;
  readonly run: Runner;
}

function savedErrors({ nrmse, maxError, relativeError }: Accuracy): Errors {
  return { nrmse, maxError, ...(relativeError !== undefined && { relativeError }) };
}

export function storedError(accuracy: Accuracy): ExportError {
  return { ...savedErrors(accuracy), basis: "stored", proven: false };
}

/** 0.2.0 saved formulas as they were typed, and some of those have two readings. Nothing is measured against these. */
export function readableFormula({ fittedTo }: Network): Formula | undefined {
  try {
    return fittedTo?.formula === undefined ? undefined : parseFormula(fittedTo.formula, fittedTo.inputs);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Refuses a domain on which a fit would refuse the formula. */
function checkDefined(formula: Formula, x: Matrix): void {
  const y = evaluateFormula(formula, x);
  const bad = firstNonFinite(y.data);
  if (bad < 0) return;
  const [point] = toRows(pickRows(x, [Math.floor(bad / y.columns)]));
  const place = formula.variables.map((name, k) => `${name} = ${brief(point[k], 6)}`).join(", ");
  throw new InputError(
    `${quoted(formula.text)} is not finite at ${place}: it gives ${y.data[bad]}. Choose a domain where it is defined.`,
  );
}

function largestError(
  { network, code, domain, run }: Measurement,
  reference: Network | Formula,
  relative: boolean,
  limit?: number,
): CodeError | Promise<CodeError> {
  const check = { reference, domain, rounding: code.rounding, relative, limit };
  const segments = (code.segments || code.precision === "float64") && segmentsOf(network);
  return segments ? run(segmentsError(segments, check, !code.segments)) : codeError(code.network, check, run);
}

/** The relative error too, if the network was made with one in view and the reference does not reach 0. */
async function largestErrors(
  job: Measurement,
  reference: Network | Formula,
): Promise<Omit<Errors, "nrmse"> & { proven: boolean }> {
  const { network, domain, accuracy } = job;
  const isGap = "layers" in reference;
  const limitOf = (measure: "maxError" | "relativeError"): number | undefined => {
    const tolerance = accuracy?.tolerance?.[measure];
    return (
      tolerance && (isGap ? roomForGap(tolerance, accuracy[measure] ?? 0, measure === "relativeError") : tolerance)
    );
  };
  const absolute = await largestError(job, reference, false, limitOf("maxError"));
  const alone = { maxError: absolute.most, proven: absolute.proven };
  const limit = limitOf("relativeError");
  if (limit === undefined) {
    if (network.accuracy?.relativeError === undefined && isLinear(network.encoding?.outputs)) return alone;
    const x = checkPoints(network, domain);
    const ranges = columnRanges(isGap ? predictions(reference, x) : evaluateFormula(reference, x));
    if (!ranges.every(([low, high]) => low > 0 || high < 0)) return alone;
  }
  try {
    const relative = await largestError(job, reference, true, limit);
    return { ...alone, relativeError: relative.most, proven: absolute.proven && relative.proven };
  } catch (error) {
    // The proof found a zero between the samples.
    if (error instanceof InputError && limit === undefined) return alone;
    throw error;
  }
}

/** The most that the written network's errors can be, by the triangle inequality. */
function plusGap({ nrmse, maxError, relativeError }: Errors, gap: Errors): Errors {
  return {
    nrmse: nrmse + gap.nrmse,
    maxError: maxError + gap.maxError,
    ...(relativeError !== undefined &&
      gap.relativeError !== undefined && { relativeError: relativeError + gap.relativeError * (1 + relativeError) }),
  };
}

export async function exportError(job: Measurement): Promise<ExportError> {
  const { network, code, domain, accuracy } = job;
  const formula = readableFormula(network);
  const samples = defaultSampleCount(domain.length);
  const x = onLevels(holdoutPoints(domain, samples), network.encoding);
  const float64 = predictions(network, x);
  const written = code.precision === "float32" ? float32Outputs(code, x) : float64;
  const nrmseBetween = (a: Matrix, b: Matrix): number =>
    normalisedDistance(
      a,
      b,
      accuracy?.deviations ?? columnMoments(b).map(({ mean, deviation }) => deviation || Math.abs(mean) || 1),
    );
  const sampled = {
    nrmse: nrmseBetween(written, float64),
    maxError: largestMagnitude(written.data.map((value, i) => value - float64.data[i])),
  };
  if (!formula) {
    const { proven, ...largest } = await largestErrors(job, foldFactors(network));
    const gap = { nrmse: sampled.nrmse, ...largest };
    const found = { proven, gap, simulated: sampled.maxError };
    return accuracy
      ? { ...plusGap(savedErrors(accuracy), gap), basis: "stored plus gap", ...found }
      : { ...gap, basis: "gap", ...found };
  }
  checkColumns("output", outputCount(network), formula.outputs.length);
  checkDefined(formula, stacked([trainingPoints(domain, samples), x]));
  const target = evaluateFormula(formula, x);
  const [after, before] = [written, float64].map((outputs) => nrmseBetween(outputs, target));
  const added = Math.max(0, (after - before) * (after + before));
  const { proven, maxError, relativeError } = await largestErrors(job, formula);
  // The saved figures may rest on samples that were placed better. Without a fingerprint, they may be of other weights.
  const saved = proven ? undefined : accuracy;
  return {
    nrmse: accuracy?.fingerprint ? Math.sqrt(accuracy.nrmse * accuracy.nrmse + added) : after,
    maxError: saved && saved.maxError > maxError ? saved.maxError + sampled.maxError : maxError,
    ...(relativeError !== undefined && { relativeError: Math.max(relativeError, saved?.relativeError ?? 0) }),
    basis: "formula",
    proven,
    ...(code.precision === "float32" && { gap: sampled }),
  };
}
