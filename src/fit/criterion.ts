// Is this network good enough? A criterion is a metric, a tolerance and a way to validate. `estimate` answers cheaply,
// for every fit and move. `confirm`, in confirm.ts, is dear, and is for the few networks that may be handed back.

import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import type { Network } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { positive } from "../model/schema.ts";
import type { Problem } from "../target/problem.ts";
import { judgedSamples, largestError, nrmseOf } from "./error.ts";
import * as v from "valibot";

export type Metric = "nrmse" | "largest";

/** On points that were not trained on; by refits on folds of a table; or on a table's rows as they are. */
export type Validation = "dense points" | "folds" | "rows";

export interface Criterion {
  readonly metric: Metric;
  readonly tolerance: number;
  readonly validation: Validation;
  /** For folds: the cross-validated NRMSE to stay within. */
  readonly heldOutLimit: number;
}

export interface ToleranceOptions {
  /** ε, the largest NRMSE. The default depends on the noise, or on the table. */
  readonly tolerance?: number;
  /** The largest absolute error, in the target's units, as the tolerance in place of an NRMSE. */
  readonly maxError?: number;
}

export const TOLERANCE_OPTIONS = { tolerance: v.optional(positive), maxError: v.optional(positive) };

export function metricOf({ tolerance, maxError }: ToleranceOptions): Metric {
  if (tolerance && maxError) throw new InputError("Give --tolerance or --max-error, not both.");
  return maxError ? "largest" : "nrmse";
}

export function givenTolerance({ tolerance, maxError }: ToleranceOptions): number | undefined {
  return tolerance ?? maxError;
}

/** Cross-validation does not estimate a largest error. */
export function validationOf(problem: Problem, metric: Metric): Validation {
  return problem.holdout ? "dense points" : metric === "nrmse" ? "folds" : "rows";
}

export function criterionOf(problem: Problem, metric: Metric, tolerance: number): Criterion {
  return { metric, tolerance, validation: validationOf(problem, metric), heldOutLimit: tolerance };
}

/** The error to expect on new rows, by generalised cross-validation; infinite with too few rows to say. */
export function tableEstimate(nrmse: number, parameters: number, data: Dataset): number {
  const values = data.y.data.length;
  return parameters > values / 2 ? Infinity : nrmse / (1 - parameters / values);
}

/** The class error. Against a table, `parameters` are counted: by default those that are not 0. */
export function estimate(network: Network, problem: Problem, metric: Metric, parameters?: number): number {
  if (metric !== "nrmse") return largestError(network, problem);
  const nrmse = nrmseOf(network, judgedSamples(problem));
  return problem.holdout ? nrmse : tableEstimate(nrmse, parameters ?? nonzeroCount(network), problem.data);
}
