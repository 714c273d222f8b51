import type { StudyFit } from "../study/result.ts";
import type { CsvRow } from "../target/table/write.ts";

const FIELDS = [
  "activation",
  "seed",
  "noise",
  "parameters",
  "flops",
  "r2",
  "nrmse",
  "trainingNrmse",
  "classError",
  "crossValidated",
  "inClass",
  "effectiveRank",
  "untrainedEffectiveRank",
  "singularValueRatio",
  "ratioIsLowerBound",
  "determinedDirections",
  "modelIndex",
  "largestWeight",
  "steps",
  "stopReason",
] as const;

/** Widths are joined by "x", since a spreadsheet takes 2,3 or 2-3 for a number or a date. */
function* rowsOf(fits: readonly StudyFit[]): Generator<CsvRow> {
  for (const fit of fits) yield [fit.hidden.join("x") || "none", ...FIELDS.map((field) => fit[field] ?? null)];
}

/** The header and rows of fits.csv. */
export function fitsTable(fits: readonly StudyFit[]): [string[], Iterable<CsvRow>] {
  return [["hidden", ...FIELDS], rowsOf(fits)];
}
