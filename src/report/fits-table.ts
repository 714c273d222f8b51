import type { StudyFit } from "../study/result.ts";
import type { CsvRow } from "../target/table/write.ts";

const COLUMNS = [
  "hidden",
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
  "round",
  "parent",
  "decrement",
] as const;

/** Widths are joined by "x", since a spreadsheet takes 2,3 or 2-3 for a number or a date. */
export function fitRow(fit: StudyFit, columns: readonly string[]): CsvRow {
  return columns.map((name) => {
    const value = fit[name as keyof StudyFit] ?? null;
    return Array.isArray(value) ? value.join("x") || "none" : value;
  });
}

function* rowsOf(fits: readonly StudyFit[]): Generator<CsvRow> {
  for (const fit of fits) yield fitRow(fit, COLUMNS);
}

/** The header and rows of fits.csv. */
export function fitsTable(fits: readonly StudyFit[]): [string[], Iterable<CsvRow>] {
  return [[...COLUMNS], rowsOf(fits)];
}
