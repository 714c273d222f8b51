// The error of a network as it is written, and whether float32 is good enough for it.

import { outputsOf } from "../../engine/passes.ts";
import { normalisedDistance } from "../../fit/error.ts";
import { InputError } from "../../model/errors.ts";
import type { Matrix } from "../../model/matrix.ts";
import type { Network } from "../../model/network.ts";
import { columnMoments, largestMagnitude, type Range } from "../../model/statistics.ts";
import { brief } from "../../model/text.ts";
import { parseFormula } from "../../target/parse-formula.ts";
import { holdoutPoints, trainingPoints } from "../../target/points.ts";
import { toProblem } from "../../target/to-problem.ts";
import type { Precision } from "./format.ts";

export interface ExportError {
  readonly nrmse: number;
  readonly maxError: number;
  /** Measured against the formula; saved with the network; that plus the gap to float64; or only that gap. */
  readonly basis: "formula" | "stored" | "stored plus gap" | "gap";
}

type Errors = Omit<ExportError, "basis">;

const SAMPLES = 4096;
/** With no tolerance to meet, float32 may add this NRMSE, or as much as the network has already. */
const ALLOWED_GAP = 1e-3;
const ADVICE =
  "Nothing was written. Use float64 (such as .c or .py, without --float32), or fit again with centred data or --weight-decay.";

function errorsBetween(a: Matrix, b: Matrix, deviations?: readonly number[]): Errors {
  const scales = deviations ?? columnMoments(b).map(({ mean, deviation }) => deviation || Math.abs(mean) || 1);
  return {
    nrmse: normalisedDistance(a, b, scales),
    maxError: largestMagnitude(a.data.map((value, i) => value - b.data[i])),
  };
}

function checkFloat32(error: Errors, gap: Errors, accuracy: Network["accuracy"]): void {
  if (!Number.isFinite(gap.nrmse)) throw new InputError(`In float32 the network overflows on its domain. ${ADVICE}`);
  for (const [measure, label] of [
    ["nrmse", "NRMSE"],
    ["maxError", "largest error"],
  ] as const) {
    const limit = accuracy?.tolerance?.[measure];
    if (limit === undefined || error[measure] <= limit) continue;
    throw new InputError(
      `In float32 the network's ${label} rises from ${brief(accuracy![measure], 4)} to ${brief(error[measure], 4)}, over its tolerance of ${brief(limit, 4)}. ${ADVICE}`,
    );
  }
  if (!accuracy?.tolerance && gap.nrmse > Math.max(ALLOWED_GAP, accuracy?.nrmse ?? 0))
    throw new InputError(`In float32 the network differs from float64 by an NRMSE of ${brief(gap.nrmse)}. ${ADVICE}`);
}

/** 0.2.0 saved formulas as they were typed, and some of those have two readings. Nothing is measured against these. */
function readableFormula({ fittedTo }: Network): string | undefined {
  try {
    return fittedTo?.formula && parseFormula(fittedTo.formula, fittedTo.inputs).text;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** `written` evaluates the exported network. Null if there is nothing to measure it against. */
export async function exportError(
  network: Network,
  written: (x: Matrix) => Matrix,
  precision: Precision,
  domain: readonly Range[] | undefined,
): Promise<ExportError | null> {
  const [formula, fitted] = [readableFormula(network), network.fittedTo?.domain];
  // What was measured on one domain says nothing of another.
  const accuracy = String(domain) === String(fitted) ? network.accuracy : undefined;
  const stored = accuracy && { nrmse: accuracy.nrmse, maxError: accuracy.maxError };
  if (precision === "float64" && formula === undefined) return stored ? { ...stored, basis: "stored" } : null;
  if (!domain)
    throw new InputError("float32 output is checked on a domain, and this network has none. Add one: --domain=-1:1.");

  let error: ExportError | undefined;
  if (formula !== undefined) {
    const { data, holdout } = await toProblem(formula, { domain }, network);
    const [ends, dense] = [data, holdout!].map(({ x, y }) => errorsBetween(written(x), y, accuracy?.deviations));
    error = { nrmse: dense.nrmse, maxError: Math.max(ends.maxError, dense.maxError), basis: "formula" };
    if (precision === "float64") return error;
  }
  const x = domain.length === 1 ? trainingPoints(domain, SAMPLES) : holdoutPoints(domain, SAMPLES);
  const gap = errorsBetween(written(x), outputsOf(network, x), accuracy?.deviations);
  error ??= {
    nrmse: gap.nrmse + (stored?.nrmse ?? 0),
    maxError: gap.maxError + (stored?.maxError ?? 0),
    basis: stored ? "stored plus gap" : "gap",
  };
  checkFloat32(error, gap, accuracy);
  return error;
}
