// The error of a network as it is written, in the user's units. It is sampled here, and joined with the figures saved
// with the network, which may rest on a search or on samples that were placed better.

import { predictions } from "../../engine/encode.ts";
import { normalisedDistance } from "../../fit/error.ts";
import { isLinear } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { firstNonFinite, type Matrix, pickRows, toRows } from "../../model/matrix.ts";
import { type Accuracy, type Network, outputCount } from "../../model/network.ts";
import { checkColumns } from "../../model/parse-network.ts";
import { columnMoments, columnRanges, largestMagnitude, type Range } from "../../model/statistics.ts";
import { brief, quoted } from "../../model/text.ts";
import { evaluateFormula, type Formula } from "../../target/expression.ts";
import { parseFormula } from "../../target/parse-formula.ts";
import { defaultSampleCount, holdoutPoints, onLevels, trainingPoints } from "../../target/points.ts";
import { checkFloat32, checkFloat32Range } from "./check-float32.ts";
import { checkPoints } from "./check-points.ts";
import type { Errors, Precision } from "./format.ts";

export interface ExportError extends Errors {
  /** Measured against the formula; saved with the network; that plus the gap to float64; or only that gap. */
  readonly basis: "formula" | "stored" | "stored plus gap" | "gap";
}

/** At points that are uniform over the domain, for the NRMSE, and at `checkPoints`, for the largest errors. */
type Values = readonly [uniform: Matrix, sought: Matrix];

/** Where the reference `b` is not finite, as at a corner that a formula leaves undefined, there is no error to take. */
function errorsBetween(a: Values, b: Values, deviations?: readonly number[]): Required<Errors> {
  const scales = deviations ?? columnMoments(b[0]).map(({ mean, deviation }) => deviation || Math.abs(mean) || 1);
  const largest = (unit: (wanted: number) => number): number =>
    largestMagnitude(
      b.map(({ data }, set) =>
        largestMagnitude(
          data.map((wanted, i) => {
            const gap = a[set].data[i] - wanted;
            return Number.isFinite(wanted) && gap !== 0 ? gap / unit(wanted) : 0;
          }),
        ),
      ),
    );
  return {
    nrmse: normalisedDistance(a[0], b[0], scales),
    maxError: largest(() => 1),
    relativeError: largest((wanted) => wanted),
  };
}

function avoidsZero(values: Values): boolean {
  const [uniform, sought] = values.map(columnRanges);
  return uniform.every(([low, high], k) => Math.min(low, sought[k][0]) > 0 || Math.max(high, sought[k][1]) < 0);
}

/** Keeps the relative error if the network was made with one in view, and the reference does not reach 0. */
function worthStating({ relativeError, ...errors }: Errors, network: Network, reference: Values): Errors {
  const { accuracy, encoding } = network;
  const wanted =
    (accuracy?.relativeError ?? accuracy?.tolerance?.relativeError) !== undefined || !isLinear(encoding?.outputs);
  return wanted && avoidsZero(reference) ? { ...errors, relativeError } : errors;
}

function savedErrors({ nrmse, maxError, relativeError }: Accuracy): Errors {
  return { nrmse, maxError, ...(relativeError !== undefined && { relativeError }) };
}

/** The most that the written network's errors can be, by the triangle inequality. */
function plusGap({ nrmse, maxError, relativeError }: Errors, gap: Required<Errors>): Errors {
  return {
    nrmse: nrmse + gap.nrmse,
    maxError: maxError + gap.maxError,
    ...(relativeError !== undefined && { relativeError: relativeError + gap.relativeError * (1 + relativeError) }),
  };
}

/** The written network's sampled errors, corrected by what the same points miss of the float64 network's saved ones. */
function withSaved(
  written: Required<Errors>,
  float64: Required<Errors>,
  gap: Required<Errors>,
  accuracy: Accuracy,
): Errors {
  const worstCase = plusGap(savedErrors(accuracy), gap);
  const largest = (measure: "maxError" | "relativeError"): number => {
    const saved = accuracy[measure] ?? 0;
    const missed = Math.max(0, saved - float64[measure]);
    // If the points miss the worst place by more than the gap, nothing is known of the rounding there.
    return Math.max(written[measure] + missed, missed > gap[measure] ? worstCase[measure]! : saved);
  };
  const added = Math.max(0, (written.nrmse - float64.nrmse) * (written.nrmse + float64.nrmse));
  return {
    // Without a fingerprint, the saved figure may be that of other weights.
    nrmse: accuracy.fingerprint ? Math.sqrt(accuracy.nrmse * accuracy.nrmse + added) : written.nrmse,
    maxError: largest("maxError"),
    relativeError: largest("relativeError"),
  };
}

/** 0.2.0 saved formulas as they were typed, and some of those have two readings. Nothing is measured against these. */
function readableFormula({ fittedTo }: Network): Formula | undefined {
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

/** `written` evaluates the exported network. Null if there is nothing to measure it against. */
export function exportError(
  network: Network,
  written: (x: Matrix) => Matrix,
  precision: Precision,
  domain: readonly Range[] | undefined,
): ExportError | null {
  const [formula, fitted] = [readableFormula(network), network.fittedTo?.domain];
  // What was measured on one domain says nothing of another.
  const accuracy = String(domain) === String(fitted) ? network.accuracy : undefined;
  if (precision === "float64" && !formula) return accuracy ? { ...savedErrors(accuracy), basis: "stored" } : null;
  if (!domain)
    throw new InputError("float32 output is checked on a domain, and this network has none. Add one: --domain=-1:1.");

  const samples = defaultSampleCount(domain.length);
  const [uniform, sought] = [onLevels(holdoutPoints(domain, samples), network.encoding), checkPoints(network, domain)];
  const valuesOf = (evaluate: (x: Matrix) => Matrix): Values => [evaluate(uniform), evaluate(sought)];
  const [asWritten, float64] = [valuesOf(written), valuesOf((x) => predictions(network, x))];
  const gap = errorsBetween(asWritten, float64, accuracy?.deviations);
  let error: ExportError;
  if (formula) {
    checkColumns("output", outputCount(network), formula.outputs.length);
    for (const x of [trainingPoints(domain, samples), uniform]) checkDefined(formula, x);
    const target = valuesOf((x) => evaluateFormula(formula, x));
    const [sampled, before] = [asWritten, float64].map((values) => errorsBetween(values, target, accuracy?.deviations));
    const errors = accuracy ? withSaved(sampled, before, gap, accuracy) : sampled;
    error = { ...worthStating(errors, network, target), basis: "formula" };
  } else if (accuracy) error = { ...plusGap(savedErrors(accuracy), gap), basis: "stored plus gap" };
  else error = { ...worthStating(gap, network, float64), basis: "gap" };
  if (precision === "float32") {
    checkFloat32Range(network, sought, float64[1]);
    checkFloat32(error, gap, accuracy);
  }
  return error;
}
