import type { StudyFit } from "../study/result.ts";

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

/** The header and rows of fits.csv. Widths are joined by "x", since a spreadsheet takes 2,3 or 2-3 for a number or a date. */
export function fitsTable(fits: readonly StudyFit[]): [string[], (string | number | boolean | null)[][]] {
  return [
    ["hidden", ...FIELDS],
    fits.map((fit) => [fit.hidden.join("x") || "none", ...FIELDS.map((field) => fit[field] ?? null)]),
  ];
}
