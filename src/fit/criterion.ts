// Is this network good enough? A criterion is a metric, a tolerance and a way to validate. `estimate` answers cheaply,
// for every fit and move. `confirm`, in confirm.ts, is expensive, and is for the few networks that may be handed back.

import * as v from "valibot";
import { InputError } from "../model/errors.ts";
import type { Network } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import { positive } from "../model/schema.ts";
import { flagOf } from "../model/text.ts";
import { isTable, type Problem } from "../target/problem.ts";
import { judgedNrmse, largestError, type Metric } from "./error.ts";
import { tableEstimate } from "./estimate.ts";
import { roundingMargin } from "./float32.ts";

/** On points that were not trained on; by refits on folds of a table; or on a table's rows as they are. */
export type Validation = "dense points" | "folds" | "rows";

/** Which error counts. */
export interface Yardstick {
  readonly metric: Metric;
  /** Set if it is that of the network as float32 code. */
  readonly float32?: boolean;
}

export interface Criterion extends Yardstick {
  readonly tolerance: number;
  readonly validation: Validation;
  /** For folds: the cross-validated NRMSE to stay within, if that is not the tolerance. */
  readonly heldOutLimit?: number;
}

export interface ToleranceOptions {
  /** ε, the largest NRMSE. The default depends on the noise, or on the table. */
  readonly tolerance?: number;
  /** The largest absolute error, in the target's units, as the tolerance in place of an NRMSE. */
  readonly maxError?: number;
  /** The largest |error|/|target|, as the tolerance. */
  readonly relativeError?: number;
  /** Makes the tolerance hold for exported float32 code. By default, the units are then those that need no maths library. */
  readonly float32?: boolean;
}

export const TOLERANCE_OPTIONS = {
  float32: v.optional(v.boolean()),
  tolerance: v.optional(positive),
  maxError: v.optional(positive),
  relativeError: v.optional(v.pipe(positive, v.ltValue(1, "must be a fraction under 1, such as 0.001 for 0.1%"))),
};

/** The option that sets each metric's tolerance. */
export const TOLERANCE_NAMES = { nrmse: "tolerance", largest: "maxError", relative: "relativeError" } as const;

export function metricOf(options: ToleranceOptions): Metric {
  const given = (Object.keys(TOLERANCE_NAMES) as Metric[]).filter((metric) => options[TOLERANCE_NAMES[metric]]);
  const flags = given.map((metric) => flagOf(TOLERANCE_NAMES[metric]));
  if (given.length > 1) throw new InputError(`Give ${flags[0]} or ${flags[1]}, not both.`);
  if ("weights" in options && options.weights !== undefined && given[0] && given[0] !== "nrmse")
    throw new InputError(`--weights has no bearing on a largest error. Leave out it or ${flags[0]}.`);
  return given[0] ?? "nrmse";
}

export function givenTolerance(options: ToleranceOptions): number | undefined {
  return options[TOLERANCE_NAMES[metricOf(options)]];
}

/** Cross-validation does not estimate a largest error. */
export function validationOf(problem: Problem, metric: Metric): Validation {
  return !isTable(problem) ? "dense points" : metric === "nrmse" ? "folds" : "rows";
}

export function criterionOf(problem: Problem, { metric, float32 }: Yardstick, tolerance: number): Criterion {
  return { metric, ...(float32 && { float32 }), tolerance, validation: validationOf(problem, metric) };
}

/** The class error. Against a table, `parameters` are counted: by default those that are not 0. */
export function estimate(
  network: Network,
  problem: Problem,
  { metric, float32 }: Yardstick,
  known: { readonly parameters?: number; readonly nrmse?: number } = {},
): number {
  const error =
    metric === "nrmse" ? (known.nrmse ?? judgedNrmse(network, problem)) : largestError(network, problem, metric);
  const isEstimated = validationOf(problem, metric) === "folds";
  const own = isEstimated ? tableEstimate(error, known.parameters ?? nonzeroCount(network), problem) : error;
  return float32 && own < Infinity ? own + roundingMargin(network, problem, metric) : own;
}
